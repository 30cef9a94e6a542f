// Versions in use beside the latest, from the release snapshot.
import { report } from "./data.js";
import { attributed, el } from "./dom.js";
import { card, tag } from "./parts.js";
import { countColumn, table } from "./table.js";
import { ago, number } from "./words.js";

const unknown = () => el("span.dim", "–");

const staleTag = () =>
  attributed(tag("wary", "stale"), { title: "The last lookup failed, so this is an older answer" });

export const latest = (standing) =>
  standing ? [el("code.rule", standing.latest), standing.is_stale && [" ", staleTag()]] : unknown();

/** The standing of the version that is furthest behind, if any is known. */
export const worstStanding = ({ versions }) =>
  versions
    .map((use) => use.standing)
    .filter(Boolean)
    .sort((a, b) => b.behind - a.behind)[0];

export function latestNote(module) {
  const standing = worstStanding(module);
  return standing && el("span", "latest ", latest(standing));
}

function behind(standing) {
  if (!standing) return unknown();
  const count = number(standing.behind);
  return standing.is_major_behind ? [tag("wary", "major"), " ", count] : count;
}

export function standingColumns(standingOf) {
  if (!report.releases_at) return [];
  return [
    {
      title: "In use",
      cell: (row) => (standingOf(row) ? el("code.rule", standingOf(row).in_use) : unknown()),
    },
    { title: "Latest", cell: (row) => latest(standingOf(row)) },
    {
      title: "Behind",
      numeric: true,
      sort: (row) => standingOf(row)?.behind ?? null,
      cell: (row) => behind(standingOf(row)),
    },
  ];
}

/** Terraform and providers, in one repo or with none in all. */
export function toolsCard(repo) {
  if (!report.releases_at) {
    const command = el("code.rule", "tffacts releases");
    return el("p.dim", "Latest versions are unknown: ", command, " looks them up.");
  }
  const uses = report.tools.filter((use) => !repo || Object.hasOwn(use.repos, repo));
  const columns = [
    { title: "Name", cell: (use) => el("strong", use.name) },
    ...standingColumns((use) => use.standing),
    countColumn("Directories", (use) => (repo ? use.repos[repo] : use.directories)),
    // The URL holds one order, and it belongs to the view's main table.
  ].map((column) => ({ ...column, sort: null }));
  const aside = `Releases looked up ${ago(Date.parse(report.releases_at))}`;
  return uses.length > 0 && card("Terraform and providers", aside, table(columns, uses));
}
