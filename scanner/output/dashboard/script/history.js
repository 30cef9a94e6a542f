// The days of the history that `history_data.py` packed, and what was checked on each.
import { report } from "./data.js";
import { number, plural } from "./words.js";

export const TREND_MOST_NAMED = 3;

/** Give a point for each recorded day, from the first on which the scope had facts. */
export function trendPoints({ team, repo }) {
  const { days, checked, org, teams, repos } = report.history;
  const named = (all, name) => all.find(([each]) => each === name)?.[1] ?? [1];
  const [step, ...changes] = repo
    ? named(repos, repo.toLowerCase())
    : team
      ? named(teams, team)
      : org;
  const points = [];
  let at = -1;
  days.forEach((day, index) => {
    while (changes[at + 1]?.[0] <= index) at += 1;
    if (at < 0 || (index && (days.length - 1 - index) % step)) return;
    const [, score, errors, warnings, notes, count, rules] = changes[at];
    const numbers = count ? { score, errors, warnings, notes, checked: checked[rules] } : {};
    points.push({ day, time: Date.parse(day), repos: count, change: at, ...numbers });
  });
  return { points, step };
}

/** Name the rules that ran at `one`, and at `other` did not, or missed repos that they had seen. */
function trendRulesLost(one, other) {
  if (one.checked === other.checked) return [];
  const missed = ({ checked }, rule) => checked.missed.find(([name]) => name === rule)?.[1] ?? 0;
  const added = Math.max(0, other.repos - one.repos);
  return one.checked.rules.filter(
    (rule) =>
      !other.checked.rules.includes(rule) || missed(other, rule) > missed(one, rule) + added,
  );
}

/** Say how what was looked at differs between two days. A loss can pass for an improvement. */
export function trendDifference(before, after, most = TREND_MOST_NAMED) {
  if (!after.repos) return { isLoss: true, text: "no Terraform was scanned" };
  const listed = (rules) =>
    rules.slice(0, most).join(", ") +
    (rules.length > most ? ` and ${rules.length - most} more` : "");
  const [lost, gained] = [trendRulesLost(before, after), trendRulesLost(after, before)];
  const inPart = lost.filter((rule) => after.checked.rules.includes(rule));
  const whole = lost.filter((rule) => !inPart.includes(rule));
  const parts = [
    after.repos !== before.repos &&
      `${plural(after.repos, "repo")}, ${after.repos < before.repos ? "down" : "up"} from ${number(before.repos)}`,
    whole.length && `${listed(whole)} not checked`,
    inPart.length && `${listed(inPart)} not checked in every repo`,
    gained.length && `${listed(gained)} checked more widely`,
  ];
  const isLoss = after.repos < before.repos || lost.length > 0;
  return { isLoss, text: parts.filter(Boolean).join("; ") };
}
