// The row of figures at the top of the overview.
import { meter } from "./chart.js";
import { distinct, findings, fixedFindings, newFindings, report, repos, rules, sum } from "./data.js";
import { attributed, el } from "./dom.js";
import { scoreChange, scoreText, separated, severityCounts } from "./parts.js";
import { link } from "./route.js";
import { number, plural } from "./words.js";

function tile(title, figures, ...notes) {
  const body = [el("h2", title), el("p.figures", figures), el("div.notes", notes)];
  return attributed(el("section.tile", body), { "aria-label": title });
}

const figure = (value, unit) => el("span.figure", el("b", value), " ", unit);

const countLink = (state, count, unit) => link(state, figure(number(count), unit));

function estateTile({ totals }) {
  const without = repos.length - totals.repos;
  const unit = (count, noun) => `${noun}${count === 1 ? "" : "s"}`;
  return tile(
    "Terraform",
    [countLink({ view: "repos" }, totals.repos, unit(totals.repos, "repo")), figure(number(totals.roots), unit(totals.roots, "root"))],
    separated([
      plural(totals.modules, "module"),
      plural(totals.resources, "resource"),
      without && `${plural(without, "more repo")} with none`,
    ]),
  );
}

function scoreTile({ totals, baseline }) {
  if (totals.score === null) return tile("Hygiene score", figure("–"), "Nothing to score");
  return tile(
    "Hygiene score",
    [figure(scoreText(totals.score), "of 100"), scoreChange(baseline?.score)],
    meter(totals.score, 100),
  );
}

function findingsTile({ totals }) {
  return tile("Findings", countLink({ view: "findings" }, findings.length, "open"), severityCounts(totals));
}

function baselineTile({ baseline }) {
  const title = "Since the baseline";
  if (!baseline) return tile(title, figure("–"), "No baseline was given");
  return tile(
    title,
    [
      countLink({ view: "findings", status: "new" }, newFindings.length, "new"),
      countLink({ view: "findings", status: "fixed" }, fixedFindings.length, "fixed"),
    ],
    `In the ${plural(baseline.repos, "repo")} on both sides`,
  );
}

/** A rule that is off, or that had no details to go on, found nothing: that is not zero. */
export const isChecked = (rule) => !rules.get(rule).off && repos.some((repo) => repo.has_details);

function statesTile() {
  const states = (rule, unit, count) => {
    const found = findings.filter((finding) => finding.rule === rule);
    return isChecked(rule) ? countLink({ view: "findings", rule }, count(found), unit) : figure("?", unit);
  };
  const backends = repos.flatMap((repo) => repo.backends);
  const unknown = sum(backends, ({ locking, roots }) => (locking === "unknown" ? roots : 0));
  return tile(
    "States",
    [
      states("state-shared", "shared", (found) => distinct(found.map(({ subject }) => subject)).length),
      states("state-unlocked", "unlocked", (found) => found.length),
    ],
    unknown ? `Locking is unknown in ${plural(unknown, "root")}` : "Locking is known in every root",
  );
}

export const headline = () =>
  el("div.tiles", [estateTile, scoreTile, findingsTile, baselineTile, statesTile].map((each) => each(report)));
