// The row of figures at the top of the overview. Each opens what it counts.
import { meter } from "./chart.js";
import { count, distinct, sum } from "./collections.js";
import { report } from "./data.js";
import { lockingLinks, unlocatedLink } from "./directories.js";
import { attributed, el } from "./dom.js";
import { instancesIn } from "./instances.js";
import { countedLink, scoreChange, scoreText, separated, severityCounts } from "./parts.js";
import { link } from "./route.js";
import { inScope } from "./scope.js";
import { scopeScore } from "./score.js";
import { repoSummaries } from "./summaries.js";
import { isBlind, uncheckedLink } from "./unchecked.js";
import { inflect, number } from "./words.js";

function tile(title, figures, ...notes) {
  const body = [el("h2", title), el("p.figures", figures), el("div.notes", notes)];
  return attributed(el("section.tile", body), { "aria-label": title });
}

const figure = (value, unit) => el("span.figure", el("b", value), " ", unit);

const figureLink = (state, howMany, unit) => link(state, figure(number(howMany), unit));

/** Links to the modules, units, resources, calls and instances of some repos. */
export function contentLinks(summaries, repo) {
  const counted = (field, noun, state) => {
    const howMany = sum(summaries, (each) => each[field]);
    return howMany > 0 && countedLink({ ...state, repo }, howMany, noun);
  };
  const instances = sum(inScope.runs(), (run) =>
    !repo || run.repo === repo ? instancesIn(run) : 0,
  );
  return [
    counted("modules", "module", { view: "directories", kind: "module" }),
    repo && counted("roots", "root", { view: "directories", kind: "root" }),
    counted("units", "Terragrunt unit", { view: "directories", kind: "unit" }),
    counted("resources", "resource", { view: "resources" }),
    repo && counted("calls", "module call", { view: "calls" }),
    instances > 0 && countedLink({ view: "types", repo }, instances, "instance"),
  ];
}

function estateTile() {
  const all = repoSummaries();
  const holding = count(all, (each) => each.hasTerraform);
  const roots = sum(all, (each) => each.roots);
  const others = countedLink({ view: "repos", with: "no Terraform" }, all.length - holding, "repo");
  return tile(
    "Terraform",
    [
      figureLink({ view: "repos", with: "Terraform" }, holding, inflect(holding, "repo")),
      figureLink({ view: "directories", kind: "root" }, roots, inflect(roots, "root")),
    ],
    el("p", separated(contentLinks(all))),
    all.length > holding && el("p", "Besides ", others, " with no Terraform"),
  );
}

function scoreTile() {
  const { score, change } = scopeScore();
  if (score === null) return tile("Hygiene score", figure("–"), "Nothing to score");
  const why = link({ view: "score" }, `Why it loses ${scoreText(100 - score)} points`);
  return tile(
    "Hygiene score",
    [link({ view: "score" }, figure(scoreText(score), "of 100")), scoreChange(change)],
    score < 100 && el("p", why),
    meter(score, 100),
  );
}

function findingsTile() {
  const open = inScope.findings();
  return tile(
    "Findings",
    figureLink({ view: "findings" }, open.length, "open"),
    severityCounts(open),
    el("p", uncheckedLink({})),
  );
}

function baselineTile() {
  const compared = count(repoSummaries(), (each) => each.hasBaseline);
  return tile(
    "Since the baseline",
    ["new", "fixed"].map((status) =>
      figureLink({ view: "findings", status }, inScope[status]().length, status),
    ),
    [
      "In the ",
      countedLink({ view: "repos", with: "a baseline" }, compared, "repo"),
      " on both sides",
    ],
  );
}

function statesTile() {
  const states = (rule, unit, countOf) => {
    const found = inScope.findings().filter((finding) => finding.rule === rule);
    const text = found.length || !isBlind(rule) ? number(countOf(found)) : "?";
    return link({ view: "findings", rule }, figure(text, unit));
  };
  const subjects = (found) => distinct(found.map(({ subject }) => subject)).length;
  return tile(
    "States",
    [
      states("state-shared", "shared", subjects),
      states("state-unlocked", "unlocked", (found) => found.length),
    ],
    lockingLinks(),
    unlocatedLink(),
  );
}

export const headline = () =>
  el(
    "div.tiles",
    estateTile(),
    scoreTile(),
    findingsTile(),
    report.baseline && baselineTile(),
    statesTile(),
  );
