// Every module call, with its file and line.
import { codeColumn, countColumn, OWNERS, textColumn, WHERE } from "./columns.js";
import { runs } from "./data.js";
import { el } from "./dom.js";
import { STANDING_COLUMNS } from "./releases.js";
import { link } from "./route.js";
import { inScope } from "./scope.js";

const COMMIT = /^[0-9a-f]{40}$/;

export function versionName({ version, pinned }) {
  if (!version) return pinned === "none" ? "unpinned" : "no version";
  const name = COMMIT.test(version) ? version.slice(0, 10) : version;
  return pinned === "none" ? `${name} (unpinned)` : name;
}

/** A local module is named with its repo, as other repos may have the same path. */
export const moduleName = ({ repo, address, source_kind }) =>
  source_kind === "local" ? `${repo}//${address}` : address || "an unknown source";

export const moduleLink = (address, repo) => link({ view: "module", address, repo }, address);

/** With blocks that are undecided, a count of instances is a lower bound, and 0 says nothing. */
export function instancesColumn(opens) {
  const known = ({ instances, undecided }) => (undecided && !instances ? null : instances);
  const column = countColumn("Instances", known, opens);
  const cell = (row) => {
    if (!row.undecided) return column.cell(row);
    return row.instances
      ? [el("span.dim", "at least "), column.cell(row)]
      : el("span.dim", "undecided");
  };
  return { ...column, cell, exported: { Instances: known, Undecided: (row) => row.undecided } };
}

export const CALLED_MODULE = textColumn("Module", moduleName, (call) =>
  moduleLink(moduleName(call)),
);

export const CALLS = {
  view: "calls",
  title: "Module calls",
  label: "Calls",
  noun: "call",
  rows: inScope.calls,
  filters: {
    repo: (call) => call.repo,
    address: moduleName,
    directory: (call) => call.module,
    version: versionName,
    pinned: (call) => call.pinned,
  },
  columns: [
    codeColumn("Call", (call) => `module.${call.name}`),
    CALLED_MODULE,
    codeColumn("Version", (call) => (call.is_remote ? versionName(call) : null)),
    ...STANDING_COLUMNS,
    WHERE,
    OWNERS,
    ...(runs.length ? [instancesColumn()] : []),
  ],
};
