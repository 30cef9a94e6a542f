// How far each rule's findings reach: per repo and per root, since a monorepo can swamp the roots.
import { meter } from "./chart.js";
import { distinct, groupBy } from "./collections.js";
import { countColumn, textColumn, unknown } from "./columns.js";
import { report } from "./data.js";
import { rulesBrokenIn } from "./directories.js";
import { el } from "./dom.js";
import { prose, severityLabel, tag } from "./parts.js";
import { link } from "./route.js";
import { inRepo, inScope, perScope } from "./scope.js";
import { repoSummaries } from "./summaries.js";
import { gapNotes, gapsOf, isBlind } from "./unchecked.js";
import { number, percent, withoutBackticks } from "./words.js";

function ruleRows(repo) {
  const byRule = (rows, rulesOf) => ({ whole: rows.length, groups: groupBy(rows, rulesOf) });
  const withTerraform = inRepo(repoSummaries(), repo).filter((each) => each.hasTerraform);
  const roots = inRepo(inScope.directories(), repo).filter((each) => each.kind === "root");
  const perRepo = byRule(withTerraform, (row) => distinct(row.findings.map(({ rule }) => rule)));
  const perRoot = byRule(roots, rulesBrokenIn);
  const found = groupBy(inRepo(inScope.findings(), repo), (each) => [each.rule]);
  return report.rules.map(({ name, severity, why }) => {
    const didRun = found.has(name) || !isBlind(name, repo);
    const rate = ({ whole, groups }) =>
      didRun ? { part: groups.get(name)?.length ?? 0, whole } : null;
    const howMany = didRun ? (found.get(name)?.length ?? 0) : null;
    return {
      name,
      severity,
      why,
      repo,
      findings: howMany,
      repos: rate(perRepo),
      roots: rate(perRoot),
    };
  });
}

const ruleRowsInScope = perScope(() => ruleRows());

function rateColumn(title, field, opens) {
  const cell = ({ name, repo, [field]: rate }) => {
    if (!rate?.whole) return unknown();
    const { part, whole } = rate;
    const text = `${number(part)} of ${number(whole)}`;
    const share = part ? link({ ...opens(repo), rule: name }, text) : el("span.dim", text);
    return el("div.rate", el("span", percent(part, whole), " ", share), meter(part, whole));
  };
  const value = (row) => row[field]?.part ?? null;
  return { title, numeric: true, value, cell, exported: { [`In ${field}`]: value } };
}

const FINDING_COUNT = countColumn(
  "Findings",
  (row) => row.findings,
  ({ name, repo }) => ({ view: "findings", repo, rule: name }),
);

const ruleGaps = ({ name, repo }) => gapsOf({ rule: name, repo });

/** A rule that did not run has no count, and one that missed some repos says so. */
function countCell(row) {
  if (row.severity === "off") return unknown();
  if (row.findings === null) return tag("wary", "not checked");
  return [FINDING_COUNT.cell(row), ruleGaps(row).length > 0 && el("p", tag("wary", "incomplete"))];
}

export const RULES = {
  view: "rules",
  title: "Rates by rule",
  label: "Rules",
  noun: "rule",
  rows: ({ repo }) => (repo ? ruleRows(repo) : ruleRowsInScope()),
  filters: {
    repo: null,
    ran: (row) => {
      if (ruleGaps(row).length) return "not everywhere";
      return row.findings === null ? "nowhere" : "everywhere";
    },
  },
  order: { sort: "findings", order: "descending" },
  columns: [
    textColumn(
      "Rule",
      (row) => row.name,
      ({ name, repo }) => el("strong.rule", link({ view: "findings", repo, rule: name }, name)),
    ),
    textColumn(
      "Severity",
      (row) => row.severity,
      ({ severity }) => (severity === "off" ? tag("plain", "off") : severityLabel(severity)),
    ),
    {
      title: "Why it matters",
      cell: ({ name, repo, why }) => [el("p", prose(why)), gapNotes({ rule: name, repo })],
      words: (row) => withoutBackticks(row.why),
      exported: {
        "Why it matters": (row) => withoutBackticks(row.why),
        "Not checked": (row) =>
          ruleGaps(row)
            .map((gap) => gap.reason)
            .join(" "),
      },
    },
    { ...FINDING_COUNT, cell: countCell },
    rateColumn("Per repo", "repos", (repo) => ({ view: "repos", only: repo, with: "Terraform" })),
    rateColumn("Per root", "roots", (repo) => ({ view: "directories", repo, kind: "root" })),
  ],
};
