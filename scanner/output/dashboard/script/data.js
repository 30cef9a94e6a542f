// Unpack the report that `data.py` packed, and index it.
import { byId } from "./dom.js";

export const SEVERITIES = ["error", "warning", "note"];

export const report = JSON.parse(byId("data").textContent);

function records(table) {
  const columns = Object.entries(table);
  return columns[0][1].rows.map((_, row) => {
    const record = {};
    for (const [field, { values, rows }] of columns) record[field] = values[rows[row]];
    return record;
  });
}

/** Group in order of first appearance. An item joins the group of each of its keys. */
export function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

export const distinct = (values) => [...new Set(values)];

export const repos = records(report.repos);
export const findings = records(report.findings);
export const newFindings = (report.baseline?.new ?? []).map((index) => findings[index]);
export const fixedFindings = report.baseline ? records(report.baseline.fixed) : [];
for (const finding of newFindings) finding.status = "new";
for (const finding of fixedFindings) finding.status = "fixed";

export const findingsByRepo = groupBy(findings, (finding) => [finding.repo]);
export const findingsByOwner = groupBy(findings, (finding) => finding.owners);
export const scoreChanges = new Map(Object.entries(report.baseline?.repo_scores ?? {}));
export const rules = new Map(report.rules.map((rule) => [rule.name, rule]));

/** Group findings by cause: the worst severity first, and within it the largest group. */
export function byCause(some) {
  const groups = groupBy(some, ({ severity, rule, cause }) => [`${severity} ${rule} ${cause}`]);
  const rank = ([first]) => SEVERITIES.indexOf(first.severity);
  const named = [...groups.keys()].sort().map((key) => groups.get(key));
  return named.sort((a, b) => rank(a) - rank(b) || b.length - a.length);
}

/** What was not checked, of one rule or in one repo if the filters name one. */
export const notChecked = ({ rule, repo }) =>
  report.not_checked.filter(
    (each) => (!rule || each.rule === rule) && (!repo || each.repos.includes(repo)),
  );
