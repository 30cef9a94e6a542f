// One repo: its score's checks, trend, findings, backends and modules in use.
import { backendsCard } from "./directories.js";
import { el } from "./dom.js";
import { FINDINGS } from "./findings.js";
import { contentLinks } from "./headline.js";
import { select } from "./list.js";
import { modulesCard } from "./modules.js";
import { trendCard } from "./overview.js";
import { card, empty, ownerLinks, separated } from "./parts.js";
import { place } from "./places.js";
import { toolsCard } from "./releases.js";
import { repoTags } from "./repos.js";
import { link } from "./route.js";
import { scoreCard } from "./score.js";
import { repoSummaries } from "./summaries.js";
import { ago } from "./words.js";

const REPO_FINDINGS = { ...FINDINGS, subject: "repo" };

function repoHead(summary, owner) {
  const { repo, commit } = summary;
  const facts = [
    commit && place({ repo, module: "." }, commit.slice(0, 10)),
    `scanned ${ago(summary.scannedAt)}`,
    ...contentLinks([summary], repo),
  ];
  const whole = link({ view: "repo", repo, owner: "" }, "See the whole repo");
  return el(
    "div.repo-head",
    el("h2", repo, repoTags(summary)),
    el("div.dim", separated([ownerLinks(summary.owners), ...facts])),
    owner && summary.isPart && el("p", `Only what ${owner} owns is shown. `, whole),
  );
}

function missingRepo({ repo, owner }) {
  if (!repo) return empty("The link names no repo.");
  const whole = link({ view: "repo", repo, owner: "" }, "See the whole repo");
  return empty(`${owner} owns nothing in ${repo}. `, whole);
}

export function repoView(state) {
  const { repo, owner, hide } = state;
  const summary = repoSummaries().find((each) => each.repo === repo);
  if (!summary) return card("Repo", null, missingRepo(state));
  const inventory = [modulesCard("Modules in use", repo), backendsCard(repo)];
  return [
    repoHead(summary, owner),
    trendCard({ repo }, (summary.isPart || hide) && "Of the whole repo, and all its findings"),
    FINDINGS.draw(select(REPO_FINDINGS, state), state, REPO_FINDINGS),
    scoreCard(state),
    inventory.some(Boolean) && el("div.columns", inventory),
    toolsCard(repo),
  ];
}
