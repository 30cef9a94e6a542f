// How far each rule's findings reach: per repo and per root, since a monorepo can swamp the roots.
import { meter } from "./chart.js";
import { notChecked, report } from "./data.js";
import { el } from "./dom.js";
import { card, prose, severityMark, tag } from "./parts.js";
import { link } from "./route.js";
import { countColumn, pagedTable } from "./table.js";
import { number, percent, plural } from "./words.js";

const RATES = new Map(report.rates.map((rate) => [rate.rule, rate]));

export const hasFindings = (rule) => RATES.has(rule.name) && RATES.get(rule.name).findings > 0;

const reach = (rule, unit) => RATES.get(rule.name)?.[unit] ?? 0;

function rateColumn(title, unit) {
  const whole = report.totals[unit];
  const rate = (part) =>
    el(
      "div.rate",
      el("span", percent(part, whole), el("span.dim", ` ${number(part)} of ${number(whole)}`)),
      meter(part, whole),
    );
  return {
    title,
    numeric: true,
    sort: (rule) => reach(rule, unit),
    cell: (rule) => (rule.severity === "off" || rule.is_blind ? "–" : rate(reach(rule, unit))),
  };
}

function ruleName(rule) {
  const name = el("strong", link({ view: "findings", rule: rule.name }, rule.name));
  const mark = rule.severity === "off" ? tag("plain", "off") : severityMark(rule.severity);
  return el("span.severity", mark, name);
}

const COUNT = countColumn("Findings", (rule) => reach(rule, "findings"));

/** A rule that did not run has no count, and one that ran on some repos says so. */
function countCell(rule) {
  if (rule.is_blind && rule.severity !== "off") return tag("wary", "not checked");
  const missed = notChecked({ rule: rule.name }).flatMap(({ repos }) => repos).length;
  const note = missed > 0 && el("p.dim", `not checked in ${plural(missed, "repo")}`);
  return [COUNT.cell(rule), note];
}

const RULE_COLUMNS = [
  { title: "Rule", sort: (rule) => rule.name, cell: ruleName },
  { title: "Why it matters", cell: (rule) => el("span.dim", prose(rule.why)) },
  { ...COUNT, cell: countCell },
  rateColumn("Per repo", "repos"),
  rateColumn("Per root", "roots"),
];

export function rulesView(some, state) {
  const order = state.sort ? state : { ...state, sort: "findings", order: "descending" };
  return card(
    "Rates by rule",
    "The share of repos, and of roots, with a finding",
    pagedTable(RULE_COLUMNS, some, order),
  );
}
