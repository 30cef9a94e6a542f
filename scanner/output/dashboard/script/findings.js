// Findings, one row for each cause, and one for each finding once a cause is opened.
import { byCause, distinct, notChecked, rules, SEVERITIES } from "./data.js";
import { el } from "./dom.js";
import {
  card,
  empty,
  ownerLinks,
  place,
  prose,
  repoLink,
  separated,
  severityLabel,
  severityMark,
  tag,
} from "./parts.js";
import { link } from "./route.js";
import { countColumn, pagedTable } from "./table.js";
import { number, plural } from "./words.js";

function causeRoute([{ rule, severity, cause }], { q, owner, repo, status }) {
  return { view: "findings", q, owner, repo, status, rule, severity, cause };
}

function statusTag(group) {
  const changed = group.filter((finding) => finding.status);
  if (!changed.length) return null;
  const { status } = changed[0];
  return [
    tag(
      status === "new" ? "bad" : "good",
      changed.length < group.length ? `${number(changed.length)} ${status}` : status,
    ),
    " ",
  ];
}

function moreLink(group, state) {
  if (group.length === 1) return null;
  const repoCount = distinct(group.map((finding) => finding.repo)).length;
  const spread = repoCount > 1 ? ` in ${plural(repoCount, "repo")}` : "";
  return link(causeRoute(group, state), `${plural(group.length, "place")}${spread}`);
}

/** One cause in two lines, for the overview. */
export function causeItem(group, state) {
  const [first] = group;
  const where = separated([moreLink(group, state), [repoLink(first.repo), " ", place(first)]]);
  return el(
    "li.cause",
    severityMark(first.severity),
    el("div.what", statusTag(group), link(causeRoute(group, state), first.message)),
    el("div.where", where),
  );
}

function findingColumns(state) {
  const ownersOf = (group) => distinct(group.flatMap((finding) => finding.owners));
  return [
    {
      title: "Severity",
      sort: ([first]) => SEVERITIES.indexOf(first.severity),
      cell: ([first]) => severityLabel(first.severity),
    },
    {
      title: "Rule",
      sort: ([first]) => first.rule,
      cell: ([{ rule }]) => el("span.rule", link({ view: "findings", rule }, rule)),
    },
    {
      title: "Problem and fix",
      cell: (group) => [
        el("p", statusTag(group), group[0].message),
        el("p.dim", prose(group[0].fix)),
      ],
    },
    {
      title: "Where",
      sort: ([first]) => `${first.repo} ${first.file ?? first.module}`,
      cell: (group) => [
        el("p", repoLink(group[0].repo)),
        el("p.dim", place(group[0])),
        group.length > 1 && el("p", moreLink(group, state)),
      ],
    },
    {
      title: "Owners",
      sort: ([first]) => first.owners.join(),
      cell: (group) => ownerLinks(ownersOf(group)),
    },
    !state.cause && countColumn("Count", (group) => group.length),
  ].filter(Boolean);
}

/** Whether an empty list could be for want of a check. */
export const isUnsure = (state) => notChecked(state).length > 0 || rules.get(state.rule)?.is_blind;

export function noFindings(state) {
  if (!isUnsure(state)) return "No findings.";
  const names = state.rule ? [state.rule] : distinct(notChecked(state).map(({ rule }) => rule));
  return `Nothing was found, but findings may be missing. Not checked: ${names.join(", ")}.`;
}

export function findingsView(some, state) {
  const groups = state.cause ? some.map((finding) => [finding]) : byCause(some);
  const causes = !state.cause && some.length && plural(groups.length, "cause");
  const rule = rules.get(state.rule);
  return card(
    state.status === "fixed"
      ? "Fixed findings"
      : state.status === "new"
        ? "New findings"
        : "Findings",
    separated([(some.length || !isUnsure(state)) && plural(some.length, "finding"), causes]),
    rule && el("p.explainer", el("strong", rule.name), " ", prose(rule.why)),
    some.length ? pagedTable(findingColumns(state), groups, state) : empty(noFindings(state)),
  );
}
