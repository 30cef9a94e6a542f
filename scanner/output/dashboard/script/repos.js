// The list of repos.
import { findingsByRepo, report, scoreChanges } from "./data.js";
import { el } from "./dom.js";
import { card, ownerLinks, repoLink, scoreChange, scoreText, tag } from "./parts.js";
import { countColumn, pagedTable } from "./table.js";
import { ago, DAY, plural } from "./words.js";

// As long as the alert rule in docs/alerts.yml waits.
export const STALE_DAYS = 2;

export const scannedAt = (repo) => Date.parse(repo.scanned_at);

export const isStale = (repo) => Date.now() - scannedAt(repo) > STALE_DAYS * DAY;

export function repoTags(repo) {
  return [
    repo.score === null && [" ", tag("plain", "no Terraform")],
    !repo.has_details && [" ", tag("plain", "no details")],
    isStale(repo) && [" ", tag("wary", "stale")],
  ];
}

const countOf = (severity) => (repo) =>
  (findingsByRepo.get(repo.repo) ?? []).filter((finding) => finding.severity === severity).length;

const REPO_COLUMNS = [
  {
    title: "Repo",
    sort: (repo) => repo.repo,
    cell: (repo) => [el("strong", repoLink(repo.repo)), repoTags(repo)],
  },
  { title: "Owners", sort: (repo) => repo.owners.join(), cell: (repo) => ownerLinks(repo.owners) },
  {
    title: "Score",
    numeric: true,
    sort: (repo) => repo.score,
    cell: (repo) => [scoreChange(scoreChanges.get(repo.repo)), " ", scoreText(repo.score)],
  },
  countColumn("Errors", countOf("error")),
  countColumn("Warnings", countOf("warning")),
  countColumn("Notes", countOf("note")),
  countColumn("Roots", (repo) => repo.roots),
  ...(report.totals.units ? [countColumn("Units", (repo) => repo.units)] : []),
  countColumn("Modules", (repo) => repo.modules),
  countColumn("Resources", (repo) => repo.resources),
  {
    title: "Scanned",
    numeric: true,
    sort: (repo) => (Number.isNaN(scannedAt(repo)) ? null : -scannedAt(repo)),
    cell: (repo) => ago(scannedAt(repo)),
  },
];

export function reposView(some, state) {
  const order = state.sort ? state : { ...state, sort: "score", order: "ascending" };
  return card("Repos", plural(some.length, "repo"), pagedTable(REPO_COLUMNS, some, order));
}
