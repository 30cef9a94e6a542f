// Unpack the report that `data.py` packed. The long tables wait until a view needs them.
import { lazy } from "./collections.js";
import { byId } from "./dom.js";

export const SEVERITIES = ["error", "warning", "note"];

export const report = JSON.parse(byId("data").textContent);

/** A column's `rows` holds an index into `values` for each row, or counts rows that are alike. */
function records(table) {
  const columns = Object.entries(table);
  const { rows: first } = columns[0][1];
  // Copies of one shape are much faster to fill than objects that grow a field at a time.
  const blank = { repo: null, module: null, owners: null, searchText: null };
  const shape = Object.fromEntries([...Object.entries(blank), ...columns]);
  const unpacked = Array.from({ length: first.length ?? first }, () => ({ ...shape }));
  for (const [field, { values, rows }] of columns) {
    unpacked.forEach((record, row) => (record[field] = values[rows[row] ?? 0]));
  }
  return unpacked;
}

/** Give each record its directory's repo, path and owners, and the whole path of its file. */
function placed(table) {
  const unpacked = records(table);
  for (const record of unpacked) {
    if ("directory" in record) {
      const { repo, module, owners } = directories[record.directory];
      record.repo = repo;
      record.module = module;
      record.owners = owners;
    }
    if (record.file?.startsWith("/")) record.file = record.module + record.file;
  }
  return unpacked;
}

const withStatus = (some, status) => some.map((finding) => Object.assign(finding, { status }));

export const repos = records(report.repos);
export const teams = records(report.teams);
export const shares = records(report.shares);
export const directories = placed(report.directories);
export const findings = placed(report.findings);
export const acceptedFindings = withStatus(placed(report.accepted), "accepted");
export const fixedFindings = withStatus(
  report.baseline ? placed(report.baseline.fixed) : [],
  "fixed",
);
export const newFindings = withStatus(
  (report.baseline?.new ?? []).map((index) => findings[index]),
  "new",
);
export const runs = placed(report.runs);
export const calls = lazy(() => placed(report.calls));
export const resources = lazy(() => placed(report.resources));
export const toolPins = lazy(() => placed(report.tools));
export const failures = lazy(() => placed(report.failures));
export const undecidedBlocks = lazy(() => placed(report.undecided));

export const reposByName = new Map(repos.map((each) => [each.repo, each]));
export const rules = new Map(report.rules.map((rule) => [rule.name, rule]));
export const scoreChanges = new Map(Object.entries(report.baseline?.repo_scores ?? {}));
export const repoNames = (indexes) => new Set(indexes.map((index) => repos[index].repo));
