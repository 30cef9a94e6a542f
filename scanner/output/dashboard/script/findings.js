// Findings, one row for each cause, and one for each finding once a cause is opened.
import { count, distinct } from "./collections.js";
import { countColumn, OWNERS, textColumn, WHERE } from "./columns.js";
import { rules, SEVERITIES } from "./data.js";
import { el } from "./dom.js";
import { isFiltered, listExport } from "./list.js";
import { card, empty, ownerLinks, prose, separated, severityLabel, tag } from "./parts.js";
import { byCause } from "./ranking.js";
import { link } from "./route.js";
import { inScope } from "./scope.js";
import { pagedTable, sorted } from "./table.js";
import { gapNotes, uncheckedLink, uncheckedRules } from "./unchecked.js";
import { number, plural, withoutBackticks } from "./words.js";

const STATUS_TONES = { new: "bad", fixed: "good", accepted: "plain" };

export const ownersKey = ({ owners }) => [...owners].sort().join(", ");

const reachOf = ({ unreached }) => (unreached ? "unreached" : "reached or unknown");

const acceptance = ({ reason, until }) => reason && `${reason}${until ? ` (until ${until})` : ""}`;

export function causeRoute([first], { q, owner, owners, repo, status }) {
  const { rule, severity, cause } = first;
  const reach = reachOf(first);
  return { view: "findings", q, owner, owners, repo, status, rule, severity, cause, reach };
}

export function findingTags(group) {
  const { status } = group.find((finding) => finding.status) ?? {};
  const changed = count(group, (finding) => finding.status);
  const text = changed < group.length ? `${number(changed)} ${status}` : status;
  return [
    status && [tag(STATUS_TONES[status], text), " "],
    group[0].unreached && [tag("plain", "unreached"), " "],
  ];
}

export function moreLink(group, state) {
  if (group.length === 1) return null;
  const repoCount = distinct(group.map((finding) => finding.repo)).length;
  const spread = repoCount > 1 ? ` in ${plural(repoCount, "repo")}` : "";
  return link(causeRoute(group, state), `${plural(group.length, "place")}${spread}`);
}

/** A cause may be empty, so it is `reach` that says that one was opened. */
const isOpened = (state) => Boolean(state.cause || state.reach);

function causeColumns(state) {
  return [
    {
      title: "Severity",
      value: ([first]) => SEVERITIES.indexOf(first.severity),
      cell: ([first]) => severityLabel(first.severity),
    },
    {
      title: "Rule",
      value: ([first]) => first.rule,
      cell: ([{ rule }]) => el("span.rule", link({ view: "findings", rule }, rule)),
    },
    {
      title: "Problem and fix",
      cell: (group) => [
        el("p", findingTags(group), group[0].message),
        el("p.dim", prose(group[0].fix)),
        group[0].unreached && el("p.dim", "No root reaches this code."),
        distinct(group.map(acceptance)).map((why) => why && el("p", "Accepted: ", why)),
      ],
    },
    {
      title: "Where",
      value: ([first]) => WHERE.value(first),
      cell: (group) => [WHERE.cell(group[0]), el("p", moreLink(group, state))],
    },
    {
      title: "Owners",
      value: ([first]) => OWNERS.value(first),
      cell: (group) => ownerLinks(distinct(group.flatMap((finding) => finding.owners))),
    },
    !isOpened(state) &&
      countColumn(
        "Count",
        (group) => group.length,
        (group) => causeRoute(group, state),
      ),
  ].filter(Boolean);
}

export function noFindings(state) {
  const missed = uncheckedRules(state);
  if (rules.get(state.rule)?.severity === "off") return "Not checked.";
  if (!missed.length) return "No findings.";
  return `Nothing was found, but findings may be missing. Not checked: ${missed.join(", ")}.`;
}

function ruleNotes(state) {
  const rule = rules.get(state.rule);
  if (!rule) return null;
  return el(
    "div.explainer",
    el("p", el("strong", rule.name), " ", prose(rule.why)),
    rule.severity === "off" && el("p.dim", "The config turns this rule off."),
    gapNotes(state),
  );
}

function drawFindings(some, state, list = FINDINGS) {
  const columns = causeColumns(state);
  const grouped = (rows) => (isOpened(state) ? rows.map((finding) => [finding]) : byCause(rows));
  const groups = grouped(some);
  const counts = [
    some.length > 0 && plural(some.length, "finding"),
    some.length > 0 && !isOpened(state) && plural(groups.length, "cause"),
    !state.rule && uncheckedLink(state),
  ];
  const inOrder = (rows) => sorted(grouped(rows), columns, state).flat();
  const isNarrowed = isFiltered(list, { ...state, repo: "", rule: "" });
  const status = Object.keys(STATUS_TONES).find((each) => each === state.status);
  return card(
    status ? `${status[0].toUpperCase()}${status.slice(1)} findings` : "Findings",
    [el("span", separated(counts)), listExport(list, some, state, inOrder)],
    ruleNotes(state),
    some.length
      ? pagedTable(columns, groups, state)
      : empty(isNarrowed ? "No findings match." : noFindings(state)),
  );
}

export const FINDINGS = {
  view: "findings",
  title: "Findings",
  noun: "finding",
  rows: ({ status }) => inScope[Object.hasOwn(STATUS_TONES, status) ? status : "findings"](),
  filters: {
    repo: (each) => each.repo,
    rule: (each) => each.rule,
    severity: (each) => each.severity,
    status: null,
    cause: (each) => each.cause,
    reach: reachOf,
    owners: ownersKey,
  },
  // For the search and the exports, in which each finding has a row.
  columns: [
    textColumn("Severity", (each) => each.severity),
    textColumn("Rule", (each) => each.rule),
    textColumn("Subject", (each) => each.subject),
    {
      ...textColumn("Problem", (each) => each.message),
      words: (each) => [each.message, each.cause],
    },
    textColumn("Fix", (each) => withoutBackticks(each.fix)),
    WHERE,
    OWNERS,
    textColumn("Notes", (each) =>
      [each.status, acceptance(each), each.unreached && "unreached"].filter(Boolean).join(", "),
    ),
  ],
  draw: drawFindings,
};
