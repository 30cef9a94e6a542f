// Versions in use beside the latest, from the release snapshot.
import { groupBy, largestFirst } from "./collections.js";
import { codeColumn, countColumn, OWNERS, textColumn, unknown, WHERE } from "./columns.js";
import { report } from "./data.js";
import { el } from "./dom.js";
import { sideCard } from "./list.js";
import { explainer, tag } from "./parts.js";
import { inRepo, inScope } from "./scope.js";
import { ago, number } from "./words.js";

export const latest = (standing) =>
  standing
    ? [el("code", standing.latest), standing.is_stale && [" ", tag("wary", "last lookup failed")]]
    : unknown();

function behind({ standing }) {
  if (!standing) return unknown();
  return [standing.is_major_behind && [tag("wary", "major"), " "], number(standing.behind)];
}

const IN_USE = codeColumn("In use", (row) => row.standing?.in_use ?? null);

/** For rows that have a `standing`. */
export const LATEST_COLUMNS = report.releases_at
  ? [
      textColumn(
        "Latest",
        (row) => row.standing?.latest ?? null,
        (row) => latest(row.standing),
      ),
      {
        title: "Behind",
        numeric: true,
        value: (row) => row.standing?.behind ?? null,
        cell: behind,
      },
    ]
  : [];

export const STANDING_COLUMNS = report.releases_at ? [IN_USE, ...LATEST_COLUMNS] : [];

const TOOL_NAME = textColumn("Name", (row) => row.tool);

const behindNote = () => explainer("Behind counts the minor and major releases that are newer.");

export const TOOL_PINS = {
  view: "versions",
  title: "Terraform and providers, by directory",
  label: "Versions",
  noun: "use",
  rows: inScope.toolPins,
  filters: { repo: (each) => each.repo, tool: (each) => each.tool, version: IN_USE.value },
  note: behindNote,
  columns: [TOOL_NAME, ...STANDING_COLUMNS, WHERE, OWNERS],
};

/** Terraform and providers, in one repo or with none in all. */
export function toolsCard(repo) {
  if (!report.releases_at) {
    const command = el("code.rule", "tffacts releases");
    return el("p.dim", "Latest versions are unknown: ", command, " looks them up.");
  }
  const groups = groupBy(inRepo(inScope.toolPins(), repo), (each) => [
    `${each.tool} ${each.standing.in_use}`,
  ]);
  const uses = [...groups.keys()].sort().map((key) => {
    const [{ tool, standing }] = groups.get(key);
    return { tool, standing, size: groups.get(key).length };
  });
  const where = countColumn(
    "Directories",
    (use) => use.size,
    (use) => ({ view: "versions", repo, tool: use.tool, version: IN_USE.value(use) }),
  );
  return (
    uses.length > 0 &&
    sideCard(
      "Terraform and providers",
      `Releases looked up ${ago(Date.parse(report.releases_at))}`,
      [TOOL_NAME, ...STANDING_COLUMNS, where],
      largestFirst(uses, (use) => use.standing.behind),
      behindNote(),
    )
  );
}
