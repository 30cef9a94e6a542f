// How old the facts are, and how many repos the last run covered.
import { count, sum } from "./collections.js";
import { report } from "./data.js";
import { attributed, el } from "./dom.js";
import { separated, severityLabel } from "./parts.js";
import { isStale, STALE_DAYS } from "./repos.js";
import { link, route } from "./route.js";
import { repoSummaries } from "./summaries.js";
import { ago, number, plural } from "./words.js";

function scanAges() {
  const times = Float64Array.from(repoSummaries(), (repo) => repo.scannedAt)
    .filter(Number.isFinite)
    .sort();
  if (!times.length) return "No scan times";
  const [oldest, newest] = [ago(times[0]), ago(times.at(-1))];
  return `Scanned ${newest}${oldest === newest ? "" : `, the oldest ${oldest}`}`;
}

/** It is always the org's: a repo that was never scanned has no known owner. */
function coverage() {
  if (!report.coverage.length) return null;
  const [current, wanted] = ["current", "wanted"].map((key) =>
    sum(report.coverage, (run) => run[key]),
  );
  const whose = route().owner ? "The org's coverage" : "Coverage";
  const text = `${whose} ${number(current)} of ${plural(wanted, "repo")}`;
  const isWhole = current === wanted && !report.coverage.some((run) => run.gaps.length);
  return isWhole ? text : severityLabel("warning", text);
}

export function freshness() {
  const stale = count(repoSummaries(), isStale);
  const warning = severityLabel(
    "warning",
    `${plural(stale, "repo")} older than ${STALE_DAYS} days`,
  );
  return separated([
    stale &&
      link({ view: "repos", with: "stale facts", sort: "scanned", order: "descending" }, warning),
    coverage(),
    el("strong", scanAges()),
  ]);
}

export function writtenAt() {
  const at = report.generated_at;
  const time = attributed(el("time", at.replace("T", " ").replace("Z", " UTC")), { datetime: at });
  return [`Report written ${ago(Date.parse(at))}, at `, time];
}
