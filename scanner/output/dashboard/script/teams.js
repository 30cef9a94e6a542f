// The list of teams. A team's own view is the overview, with that team as the scope.
import { count, groupBy } from "./collections.js";
import { countColumn, textColumn } from "./columns.js";
import { SEVERITIES, teams } from "./data.js";
import { el } from "./dom.js";
import { countOfSeverity, explainer, teamLink } from "./parts.js";
import { byCause } from "./ranking.js";
import { scoreColumn, severityColumns } from "./repos.js";
import { route } from "./route.js";
import { inScope, perScope, reposByOwner } from "./scope.js";
import { causeList } from "./worklist.js";

/** As with findings, what no root reaches doesn't move a team up the list. */
function byUrgency(rows) {
  const reached = (row) => row.findings.filter((each) => !each.unreached);
  return rows
    .map((row) => [SEVERITIES.map((severity) => countOfSeverity(reached(row), severity)), row])
    .sort(([a], [b]) => b[0] - a[0] || b[1] - a[1] || b[2] - a[2])
    .map(([, row]) => row);
}

const teamRows = perScope(() => {
  const found = groupBy(inScope.findings(), (each) => each.owners);
  const folders = groupBy(inScope.directories(), (each) => each.owners);
  const rows = teams
    .filter(({ owner }) => owner === (route().owner || owner))
    .map(({ owner, score }) => ({
      owner,
      score,
      findings: found.get(owner) ?? [],
      modules: count(folders.get(owner) ?? [], (each) => each.kind !== "unit"),
    }));
  return byUrgency(rows);
});

export const TEAM_NAME = {
  ...textColumn(
    "Team",
    (row) => row.owner,
    (row) => el("strong", teamLink(row.owner)),
  ),
  words: (row) => `@${row.owner}`,
};

export const TEAMS = {
  view: "teams",
  title: "Teams",
  noun: "team",
  rows: teamRows,
  filters: {},
  note: () => explainer("What several teams own counts in full for each of them."),
  columns: [
    TEAM_NAME,
    {
      title: "Fix first",
      cell: ({ owner, findings: some }) =>
        some.length ? causeList(byCause(some), 1, { owner }) : el("span.dim", "Nothing was found"),
      exported: { "Fix first": (row) => byCause(row.findings)[0]?.[0].message },
    },
    scoreColumn(({ owner }) => ({ owner })),
    ...severityColumns(({ owner }) => ({ owner })),
    countColumn(
      "Repos",
      ({ owner }) => reposByOwner().get(owner).size,
      ({ owner }) => ({ view: "repos", owner }),
    ),
    countColumn(
      "Modules",
      (row) => row.modules,
      ({ owner }) => ({ view: "directories", owner, kind: "module" }),
    ),
  ],
};
