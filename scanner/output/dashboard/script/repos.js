// The list of repos.
import { countColumn, OWNERS, textColumn } from "./columns.js";
import { directories, SEVERITIES } from "./data.js";
import { el } from "./dom.js";
import { countOfSeverity, repoLink, scoreChange, scoreText, tag } from "./parts.js";
import { link } from "./route.js";
import { repoSummaries } from "./summaries.js";
import { uncheckedRules } from "./unchecked.js";
import { ago, DAY } from "./words.js";

// As long as the alert rule in docs/alerts.yml waits.
export const STALE_DAYS = 2;

const hasUnits = directories.some((each) => each.kind === "unit");

export const isStale = (repo) => Date.now() - repo.scannedAt > STALE_DAYS * DAY;

export function repoTags(repo) {
  return [
    !repo.hasTerraform && [" ", tag("plain", "no Terraform")],
    !repo.hasDetails && [" ", tag("plain", "no details")],
    isStale(repo) && [" ", tag("wary", "stale")],
  ];
}

const traitsOf = (repo) =>
  [
    repo.hasTerraform ? "Terraform" : "no Terraform",
    isStale(repo) && "stale facts",
    !repo.hasDetails && "no details",
    repo.lacksInstances && "no stored instances",
    repo.hasBaseline && "a baseline",
  ].filter(Boolean);

/** Errors, warnings and notes among a row's `findings`, which `filtersOf` selects. */
export const severityColumns = (filtersOf) =>
  SEVERITIES.map((severity) =>
    countColumn(
      `${severity[0].toUpperCase()}${severity.slice(1)}s`,
      (row) => countOfSeverity(row.findings, severity),
      (row) => ({ view: "findings", ...filtersOf(row), severity }),
    ),
  );

export const scoreColumn = (filtersOf) => ({
  title: "Score",
  numeric: true,
  value: (row) => row.score,
  cell: (row) =>
    row.score === null
      ? scoreText(null)
      : [
          scoreChange(row.change),
          " ",
          link({ view: "score", ...filtersOf(row) }, scoreText(row.score)),
        ],
});

const repoCount = (title, opens) =>
  countColumn(
    title,
    (row) => row[title.toLowerCase()],
    ({ repo }) => ({ ...opens, repo }),
  );

export const REPOS = {
  view: "repos",
  title: "Repos",
  noun: "repo",
  rows: repoSummaries,
  filters: {
    // Not named `repo`, which goes from tab to tab and would leave one row here.
    only: (row) => row.repo,
    rule: (row) => row.findings.map((each) => each.rule),
    severity: (row) => row.findings.map((each) => each.severity),
    with: traitsOf,
    unchecked: ({ repo }) => uncheckedRules({ repo }),
  },
  order: { sort: "score", order: "ascending" },
  columns: [
    textColumn(
      "Repo",
      (row) => row.repo,
      (row) => [el("strong", repoLink(row.repo)), repoTags(row)],
    ),
    OWNERS,
    scoreColumn(({ repo }) => ({ repo })),
    ...severityColumns(({ repo }) => ({ repo })),
    repoCount("Roots", { view: "directories", kind: "root" }),
    ...(hasUnits ? [repoCount("Units", { view: "directories", kind: "unit" })] : []),
    repoCount("Modules", { view: "directories", kind: "module" }),
    repoCount("Resources", { view: "resources" }),
    {
      title: "Scanned",
      numeric: true,
      value: ({ scannedAt }) => (Number.isNaN(scannedAt) ? null : -scannedAt),
      cell: ({ scannedAt }) => ago(scannedAt),
      exported: { Scanned: ({ scannedAt }) => new Date(scannedAt).toJSON() },
    },
  ],
};
