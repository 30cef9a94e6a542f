// A score, what each of its checks means, how to pass it, and every place where one fails.
import { groupBy, largestFirst, sum } from "./collections.js";
import { meter } from "./chart.js";
import { codeColumn, countColumn, OWNERS, textColumn, WHERE } from "./columns.js";
import { report, teams } from "./data.js";
import { el } from "./dom.js";
import { listCard, sideCard } from "./list.js";
import { card, empty, explainer, prose, scoreChange, scoreText } from "./parts.js";
import { route } from "./route.js";
import { inScope, perScope } from "./scope.js";
import { repoSummaries } from "./summaries.js";
import { number, withoutBackticks } from "./words.js";

/** The org's score is the mean of its repos', so a check costs it the mean of what it costs them. */
function orgChecks() {
  const byName = groupBy(
    inScope.repos().flatMap((repo) => repo.checks),
    (check) => [check.name],
  );
  return [...byName].map(([name, some]) => ({
    name,
    passed: sum(some, (check) => check.passed),
    total: sum(some, (check) => check.total),
    weight: some[0].weight,
    gain: Math.round((10 * sum(some, (check) => check.gain)) / some.length) / 10,
  }));
}

export const scopeScore = perScope(() => {
  const { owner } = route();
  if (!owner) return { score: report.score, checks: orgChecks(), change: report.baseline?.score };
  return teams.find((team) => team.owner === owner) ?? { score: null, checks: [] };
});

const checkText = (name) => report.checks[name];

const failing = ({ passed, total }) => total - passed;

function checkColumns(repo) {
  const plain = (field) => (check) => withoutBackticks(checkText(check.name)[field]);
  return [
    {
      title: "Check",
      cell: ({ name }) => [
        el("p", el("strong", checkText(name).title), " ", el("code.dim", name)),
        el("p.dim", prose(checkText(name).meaning)),
      ],
      exported: { Check: (check) => check.name, Title: plain("title"), Meaning: plain("meaning") },
    },
    textColumn("How to fix", plain("fix"), (check) =>
      failing(check) ? prose(checkText(check.name).fix) : el("span.dim", "Nothing fails."),
    ),
    {
      title: "Passed",
      numeric: true,
      cell: ({ passed, total }) =>
        total
          ? el("div.rate", `${number(passed)} of ${number(total)}`, meter(passed, total))
          : el("span.dim", "none to check"),
      exported: { Passed: (check) => check.passed, Total: (check) => check.total },
    },
    countColumn("Failing", failing, ({ name }) => ({ view: "score", repo, check: name })),
    countColumn("Weight", (check) => check.weight),
    {
      title: "Points lost",
      numeric: true,
      value: (check) => check.gain,
      cell: ({ gain }) => (gain ? el("strong", gain.toFixed(1)) : el("span.dim", "0.0")),
    },
  ];
}

function scoreMethod({ owner, repo }) {
  if (owner) return `It covers only this team's directories${repo ? " in the repo" : ""}.`;
  return !repo && "The org's score, and the points that it loses, are the means over its repos.";
}

export function scoreCard(state) {
  const { repo, check: only } = state;
  const scored = repo ? repoSummaries().find((each) => each.repo === repo) : scopeScore();
  if (!scored?.checks.length) return card("Hygiene score", null, empty("Nothing to score."));
  const { score, checks, change } = scored;
  const shown = checks.filter(({ name }) => !only || name === only);
  return sideCard(
    "Hygiene score",
    el("span", el("b.score", scoreText(score)), " of 100 ", scoreChange(change)),
    checkColumns(repo),
    largestFirst(shown, (check) => check.gain),
    explainer(
      "Each check is worth its share of the weights, and loses the part that fails. ",
      scoreMethod(state),
      change && ` Since the baseline it went from ${scoreText(change.before)} to `,
      change && `${scoreText(change.after)}${repo ? "" : ", in the repos that both runs hold"}.`,
    ),
  );
}

export const FAILURES = {
  view: "score",
  title: "Where checks fail",
  label: "Score",
  noun: "failure",
  rows: inScope.failures,
  filters: { repo: (each) => each.repo, check: (each) => each.check },
  columns: [
    {
      ...textColumn("Failed check", (each) => checkText(each.check).title),
      words: (each) => [each.check, checkText(each.check).title],
    },
    codeColumn("What", (each) => each.name),
    WHERE,
    OWNERS,
  ],
  draw: (rows, state) => [scoreCard(state), listCard(FAILURES, rows, state)],
};
