// The row of figures at the top of the overview.
import { meter } from "./chart.js";
import {
  distinct,
  findings,
  fixedFindings,
  newFindings,
  report,
  repos,
  rules,
  sum,
} from "./data.js";
import { attributed, el } from "./dom.js";
import { scoreChange, scoreText, separated, severityCounts } from "./parts.js";
import { link } from "./route.js";
import { inflect, number, plural } from "./words.js";

function tile(title, figures, ...notes) {
  const body = [el("h2", title), el("p.figures", figures), el("div.notes", notes)];
  return attributed(el("section.tile", body), { "aria-label": title });
}

const figure = (value, unit) => el("span.figure", el("b", value), " ", unit);

const countLink = (state, count, unit) => link(state, figure(number(count), unit));

function estateTile({ totals }) {
  const without = repos.length - totals.repos;
  return tile(
    "Terraform",
    [
      countLink({ view: "repos" }, totals.repos, inflect(totals.repos, "repo")),
      figure(number(totals.roots), inflect(totals.roots, "root")),
      totals.units > 0 && figure(number(totals.units), inflect(totals.units, "unit")),
    ],
    el("p", separated([plural(totals.modules, "module"), plural(totals.resources, "resource")])),
    without > 0 && el("p", `Besides ${plural(without, "repo")} with no Terraform`),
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

function findingsTile({ totals, not_checked }) {
  const missed = distinct(not_checked.map(({ rule }) => rule)).length;
  return tile(
    "Findings",
    countLink({ view: "findings" }, findings.length, "open"),
    (findings.length > 0 || !missed) && severityCounts(totals),
    missed > 0 && el("p", link({ view: "rules" }, `${plural(missed, "rule")} not checked`)),
  );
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
export const isChecked = (rule) => rules.get(rule).severity !== "off" && !rules.get(rule).is_blind;

function statesTile({ totals }) {
  const states = (rule, unit, count) => {
    const found = findings.filter((finding) => finding.rule === rule);
    return isChecked(rule)
      ? countLink({ view: "findings", rule }, count(found), unit)
      : figure("?", unit);
  };
  const backends = repos.flatMap((repo) => repo.backends);
  const known = sum(backends, ({ locking, roots }) => (locking === "unknown" ? 0 : roots));
  const all = sum(backends, ({ roots }) => roots);
  const holders = totals.units ? `${number(all)} roots and units` : plural(all, "root");
  return tile(
    "States",
    [
      states(
        "state-shared",
        "shared",
        (found) => distinct(found.map(({ subject }) => subject)).length,
      ),
      states("state-unlocked", "unlocked", (found) => found.length),
    ],
    `Locking known in ${number(known)} of ${holders}`,
  );
}

export const headline = () =>
  el(
    "div.tiles",
    [estateTile, scoreTile, findingsTile, baselineTile, statesTile].map((each) => each(report)),
  );
