// What the report leaves out.
import { count, distinct, groupBy, sum } from "./collections.js";
import { textColumn } from "./columns.js";
import { report, reposByName } from "./data.js";
import { el } from "./dom.js";
import { exportButtons } from "./exporting.js";
import { countedLink, severityMark } from "./parts.js";
import { inScope, isRepoInScope } from "./scope.js";
import { gaps } from "./unchecked.js";
import { plural } from "./words.js";

const PHONE = matchMedia("(max-width: 600px)");

function foldedNotice(severity, summary, items, buttons) {
  if (!items.length) return null;
  const list = el(
    "ul",
    items.map((item) => el("li", item)),
  );
  return el("details.notice", el("summary", severityMark(severity), summary), list, buttons);
}

/** Things that failed, each with its `reason`. */
function failureNotice(summary, name, field, rows) {
  const columns = [textColumn(field[0].toUpperCase() + field.slice(1), (row) => row[field])];
  columns.push(textColumn("Reason", (row) => row.reason));
  const items = rows.map((row) => [el("code", row[field]), " ", el("span.dim", row.reason)]);
  return foldedNotice("warning", summary, items, exportButtons(name, columns, rows));
}

const noteLine = (...words) => el("p.notice", severityMark("note"), words);

function scanNotices() {
  // A repo that was never scanned may be any team's.
  const failed = report.coverage
    .flatMap((run) => run.failures)
    .filter(({ repo }) => isRepoInScope(repo) || !reposByName.has(repo));
  const bare = count(inScope.repos(), (repo) => !repo.has_details);
  return [
    failureNotice(
      `The last run failed to scan ${plural(failed.length, "repo")}, whose facts are old or missing.`,
      "failed-repos",
      "repo",
      failed,
    ),
    foldedNotice(
      "warning",
      "The last run may have missed repos.",
      report.coverage.flatMap((run) => run.gaps.map((gap) => `${run.org}: ${gap}`)),
    ),
    failureNotice(
      `Skipped ${plural(report.skipped.length, "invalid facts file")}, which no figure here includes.`,
      "skipped-files",
      "file",
      report.skipped,
    ),
    bare > 0 &&
      noteLine(
        "The facts of ",
        countedLink({ view: "repos", with: "no details" }, bare, "repo"),
        " lack details, so states, lock files and lines are unknown there.",
      ),
  ];
}

function ruleNotices() {
  const alarms = gaps().filter((gap) => gap.is_alarm);
  const missed = distinct(alarms.flatMap((gap) => gap.rules));
  const undecided = sum(inScope.runs(), (run) =>
    Object.hasOwn(report.unseen_by_house_rules, run.repo) ? run.undecided : 0,
  );
  const accepted = inScope.accepted();
  const reasons = groupBy(accepted, ({ rule, reason, until }) => [`${rule} ${until} ${reason}`]);
  return [
    foldedNotice(
      "warning",
      `${plural(missed.length, "rule")} could not run, so findings may be missing.`,
      alarms.map(({ rules: names, reason, repos: where }) => [
        el("code", names.join(", ")),
        " in ",
        countedLink({ view: "repos", unchecked: names[0] }, where.size, "repo"),
        " ",
        el("span.dim", reason),
      ]),
    ),
    undecided > 0 &&
      noteLine(
        "House rules skipped the unknown instances of ",
        countedLink({ view: "undecided" }, undecided, "undecided block"),
        ".",
      ),
    foldedNotice(
      "note",
      `The config accepts ${plural(accepted.length, "finding")}, which no figure here includes.`,
      [...reasons.values()].map((some) => {
        const [{ rule, reason, until }] = some;
        return [
          el("code", rule),
          " ",
          countedLink({ view: "findings", status: "accepted", rule }, some.length, "finding"),
          until ? `, until ${until} ` : " ",
          el("span.dim", reason),
        ];
      }),
    ),
  ];
}

/** On a phone, several notices fold into one, to leave the first screen to the problems. */
export function notices() {
  const all = [...scanNotices(), ...ruleNotices()].filter(Boolean);
  if (!PHONE.matches || all.length < 2) return all;
  const summary = `${plural(all.length, "notice")} on what this report leaves out`;
  return el("details.notice", el("summary", severityMark("warning"), summary), all);
}
