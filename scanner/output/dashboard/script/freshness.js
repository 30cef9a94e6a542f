// How old the facts are, and what the report leaves out.
import { distinct, report, repos, sum } from "./data.js";
import { attributed, el } from "./dom.js";
import { repoLink, separated, severityLabel, severityMark } from "./parts.js";
import { isStale, scannedAt, STALE_DAYS } from "./repos.js";
import { link } from "./route.js";
import { ago, number, plural } from "./words.js";

function scanAges() {
  const times = repos
    .map(scannedAt)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  if (!times.length) return "No scan times";
  const [oldest, newest] = [ago(times[0]), ago(times.at(-1))];
  return `Scanned ${newest}${oldest === newest ? "" : `, the oldest ${oldest}`}`;
}

function coverage() {
  if (!report.coverage.length) return null;
  const [current, wanted] = ["current", "wanted"].map((key) =>
    sum(report.coverage, (run) => run[key]),
  );
  const text = `Coverage ${number(current)} of ${plural(wanted, "repo")}`;
  const isWhole = current === wanted && !report.coverage.some((run) => run.gaps.length);
  return isWhole ? text : severityLabel("warning", text);
}

export function freshness() {
  const stale = repos.filter(isStale).length;
  const warning = severityLabel(
    "warning",
    `${plural(stale, "repo")} older than ${STALE_DAYS} days`,
  );
  const written = el("time", `report written ${ago(Date.parse(report.generated_at))}`);
  return separated([
    stale && link({ view: "repos", sort: "scanned", order: "descending" }, warning),
    coverage(),
    el("strong", scanAges()),
    attributed(written, { datetime: report.generated_at, title: report.generated_at }),
  ]);
}

function notice(severity, summary, items) {
  if (!items.length) return null;
  const list = el(
    "ul",
    items.map((item) => el("li", item)),
  );
  return el("details.notice", el("summary", severityMark(severity), summary), list);
}

const MOST_REPOS = 3;

function notCheckedItem({ rule, reason, repos: names }) {
  const rest = names.length - MOST_REPOS;
  const where = separated(
    [...names.slice(0, MOST_REPOS).map(repoLink), rest > 0 && `${number(rest)} more`],
    ", ",
  );
  return [el("code", rule), " in ", where, " ", el("span.dim", reason)];
}

function ruleNotices() {
  const rules = distinct(report.not_checked.map(({ rule }) => rule));
  const undecided = Object.entries(report.undecided);
  const blocks = sum(undecided, ([, count]) => count);
  const accepted = sum(report.accepted, ({ findings }) => findings);
  return [
    notice(
      "warning",
      `Not checked: ${plural(rules.length, "rule")}, so findings may be missing.`,
      report.not_checked.map(notCheckedItem),
    ),
    notice(
      "note",
      `House rules could not see the instances of ${plural(blocks, "undecided block")}.`,
      undecided.map(([repo, count]) => [repoLink(repo), " ", el("span.dim", number(count))]),
    ),
    notice(
      "note",
      `The config accepts ${plural(accepted, "finding")}, which no figure here includes.`,
      report.accepted.map(({ rule, reason, until, findings }) => [
        el("code", rule),
        ` ${plural(findings, "finding")}${until ? `, until ${until}` : ""} `,
        el("span.dim", reason),
      ]),
    ),
  ];
}

export function notices() {
  const bare = repos.filter((repo) => !repo.has_details);
  const failures = report.coverage.flatMap((run) => run.failures);
  return [
    notice(
      "warning",
      `The last run failed to scan ${plural(failures.length, "repo")}, whose facts are old or missing.`,
      failures.map(({ repo, reason }) => [el("code", repo), " ", el("span.dim", reason)]),
    ),
    notice(
      "warning",
      "The last run may have missed repos.",
      report.coverage.flatMap(({ org, gaps }) => gaps.map((gap) => `${org}: ${gap}`)),
    ),
    notice(
      "warning",
      `Skipped ${plural(report.skipped.length, "invalid facts file")}, which no figure here includes.`,
      report.skipped.map(({ file, reason }) => [el("code", file), " ", el("span.dim", reason)]),
    ),
    notice(
      "note",
      `The facts of ${plural(bare.length, "repo")} lack details, so states, lock files and lines are unknown there.`,
      bare.map(({ repo }) => repoLink(repo)),
    ),
    ...ruleNotices(),
  ];
}
