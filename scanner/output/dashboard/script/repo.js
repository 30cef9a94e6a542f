// One repo: its score's checks, backends, modules in use and findings.
import { meter, versionChart } from "./chart.js";
import { repos, scoreChanges, sum } from "./data.js";
import { el } from "./dom.js";
import { findingsView } from "./findings.js";
import { moduleLink } from "./modules.js";
import {
  card,
  empty,
  ownerLinks,
  scoreChange,
  scoreText,
  separated,
  severityLabel,
  tag,
} from "./parts.js";
import { latestNote, toolsCard } from "./releases.js";
import { repoTags, scannedAt } from "./repos.js";
import { link } from "./route.js";
import { selectFindings, selectModules } from "./select.js";
import { table } from "./table.js";
import { ago, number, plural } from "./words.js";

const MOST_CALLED = 4;

const CHECK_COLUMNS = [
  { title: "Check", cell: (check) => el("code.rule", check.name) },
  {
    title: "Status",
    cell: ({ status }) => tag({ pass: "good", fail: "wary" }[status] ?? "plain", status),
  },
  {
    title: "Passed",
    numeric: true,
    cell: ({ passed, total }) =>
      total
        ? el("div.rate", `${number(passed)} of ${number(total)}`, meter(passed, total))
        : el("span.dim", "none to check"),
  },
  { title: "Weight", numeric: true, cell: (check) => check.weight },
  { title: "If fixed", numeric: true, cell: ({ gain }) => (gain ? `+${gain.toFixed(1)}` : "–") },
];

const BACKEND_COLUMNS = [
  { title: "Backend", cell: ({ type }) => el("code", type || "none") },
  {
    title: "Locking",
    cell: ({ locking }) => (locking === "off" ? severityLabel("warning", "off") : locking),
  },
  { title: "Roots", numeric: true, cell: ({ roots }) => number(roots) },
];

function repoHead(repo) {
  const facts = [
    repo.commit && el("code", repo.commit.slice(0, 10)),
    `scanned ${ago(scannedAt(repo))}`,
    plural(repo.modules, "module"),
    plural(repo.roots, "root"),
    repo.units > 0 && plural(repo.units, "Terragrunt unit"),
    plural(repo.resources, "resource"),
    plural(repo.module_calls, "module call"),
  ];
  return el(
    "div.repo-head",
    el("h2", repo.repo, repoTags(repo)),
    el("p.dim", separated([ownerLinks(repo.owners), ...facts])),
  );
}

function scoreCard({ repo, score, checks }) {
  if (score === null) return card("Hygiene score", null, empty("This repo holds no Terraform."));
  const aside = [
    scoreChange(scoreChanges.get(repo)),
    " ",
    el("b.score", scoreText(score)),
    " of 100",
  ];
  return card("Hygiene score", aside, table(CHECK_COLUMNS, checks));
}

function lockingCard({ backends }) {
  return card(
    "Backends",
    null,
    backends.length ? table(BACKEND_COLUMNS, backends) : empty("This repo has no root."),
  );
}

/** A module's use, counting only one repo's calls. */
function useWithin(repo, { address, versions }) {
  const own = versions
    .filter((use) => Object.hasOwn(use.repos, repo))
    .map((use) => ({ ...use, calls: use.repos[repo] }))
    .sort((a, b) => b.calls - a.calls);
  return { address, versions: own, calls: sum(own, (use) => use.calls) };
}

function calledCard({ repo }) {
  const called = selectModules({ repo })
    .map((module) => useWithin(repo, module))
    .sort((a, b) => b.calls - a.calls);
  const items = called
    .slice(0, MOST_CALLED)
    .map((use) =>
      el("li.module", el("h3", moduleLink(use)), el("p.dim", latestNote(use)), versionChart(use)),
    );
  return card(
    "Modules in use",
    called.length > MOST_CALLED &&
      link({ view: "modules", repo }, `All ${plural(called.length, "module")}`),
    items.length ? el("ul.rows", items) : empty("This repo calls no remote module."),
  );
}

export function repoView(state) {
  const repo = repos.find((each) => each.repo === state.repo);
  if (!repo) return card("Repo", null, empty("That repo is not in this report."));
  return [
    repoHead(repo),
    el("div.columns.of-repo", scoreCard(repo), lockingCard(repo), calledCard(repo)),
    findingsView(selectFindings(state), state),
    toolsCard(repo.repo),
  ];
}
