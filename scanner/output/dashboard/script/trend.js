// The score and findings over time, from what `history_data.py` packed.
import { report } from "./data.js";
import { attributed, el } from "./dom.js";
import { number, plural } from "./words.js";

const TREND_MEASURES = [
  { key: "score", title: "Score", better: 1, text: (value) => value.toFixed(1) },
  { key: "errors", title: "Errors", better: -1, text: number },
  { key: "warnings", title: "Warnings", better: -1, text: number },
  { key: "notes", title: "Notes", better: -1, text: number },
];
const TREND_DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
const TREND_MOST_DOTS = 24;
const TREND_MOST_NAMED = 3;

/** Give a point for each recorded day, from the first on which the scope had facts. */
function trendPoints({ team, repo }) {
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
function trendDifference(before, after, most = TREND_MOST_NAMED) {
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

function trendShape(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  shape.append(...children);
  return attributed(shape, attributes);
}

/** Counts start at zero. A score's axis spans whole tens, so that a small change looks small. */
function trendAxis(key, values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (key !== "score") return [0, Math.max(most, 1)];
  const low = Math.min(90, 10 * Math.floor(least / 10));
  return [low, Math.max(low + 10, 10 * Math.ceil(most / 10))];
}

/** Positions are percentages, so the lines stretch with the page while dots stay round. */
function trendPlot(points, key, [low, high], label) {
  const [start, end] = [points[0].time, points.at(-1).time];
  const x = (point) => ((100 * (point.time - start)) / (end - start)).toFixed(2);
  const y = (point) => ((100 * (high - point[key])) / (high - low)).toFixed(2);
  const paths = { "trend-grid": "M0 0H100M0 100H100", "trend-line": "", "trend-line broken": "" };
  const known = points.filter((point) => point[key] != null);
  let isBroken = false;
  let previous = null;
  for (const point of points) {
    isBroken ||= point.isLoss || point[key] == null;
    if (point[key] == null) continue;
    if (previous) {
      const kind = isBroken ? "trend-line broken" : "trend-line";
      paths[kind] += `M${x(previous)} ${y(previous)}L${x(point)} ${y(point)}`;
    }
    [previous, isBroken] = [point, false];
  }
  const lines = trendShape(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    ...Object.entries(paths).map(([kind, d]) => trendShape("path", { class: kind, d })),
  );
  const isMarked = (point) => known.length <= TREND_MOST_DOTS || point.isLoss || point === previous;
  const marked = known.filter(isMarked).slice(-TREND_MOST_DOTS);
  const dots = marked.map((point) =>
    trendShape("circle", {
      class: point.isLoss ? "trend-dot hollow" : "trend-dot",
      cx: `${x(point)}%`,
      cy: `${y(point)}%`,
      r: point.isLoss ? 3.5 : 2.5,
    }),
  );
  return trendShape(
    "svg",
    { class: "trend-plot", role: "img", "aria-label": label },
    lines,
    ...dots,
  );
}

function trendPanel({ key, title, better, text }, points) {
  const known = points.filter((point) => point[key] != null);
  if (!known.length) return null;
  const [first, last] = [known[0], known.at(-1)];
  const change = last[key] - first[key];
  const isComparable = !trendDifference(first, last).text;
  const tone = !change || !isComparable ? "dim" : change * better > 0 ? "good" : "bad";
  const moved = change ? `${change > 0 ? "▲ +" : "▼ −"}${text(Math.abs(change))}` : "no change";
  const axis = trendAxis(
    key,
    known.map((point) => point[key]),
  );
  const on = (point) => `${text(point[key])} on ${TREND_DATE.format(point.time)}`;
  const unspoken = (element) => attributed(element, { "aria-hidden": "true" });
  return el(
    `figure.trend-panel.trend-${key}`,
    el(
      "figcaption",
      el("span.dim", title),
      el("strong", last === points.at(-1) ? text(last[key]) : "–"),
      el(`span.trend-change.${tone}`, moved, !isComparable && " *"),
    ),
    unspoken(el("div.trend-values", el("span", number(axis[1])), el("span", number(axis[0])))),
    trendPlot(points, key, axis, `${title}: from ${on(first)} to ${on(last)}`),
    unspoken(
      el(
        "div.trend-dates",
        [points[0], points.at(-1)].map((point) => el("span", point.day)),
      ),
    ),
  );
}

function trendCaveats(points, step) {
  const present = points.filter((point) => point.repos);
  const overall = trendDifference(present[0], present.at(-1)).text;
  const losses = points.filter((point) => point.isLoss);
  const said = losses
    .slice(-TREND_MOST_NAMED)
    .map((point) => `${TREND_DATE.format(point.time)} (${point.text})`);
  const earlier = losses.length - said.length;
  const lines = [
    overall && `* Not like for like. Compared with the first day: ${overall}.`,
    losses.length &&
      `A dashed line leads to a day on which less was checked, so a drop may be no fix: ${said.join(", ")}${earlier ? `, and ${plural(earlier, "earlier day")}` : ""}.`,
    step > 1 && `One in ${step} recorded days is shown. The history file has them all.`,
  ];
  return lines.filter(Boolean).map((line) => el("p.trend-caveat", line));
}

/** List the days on which something changed, and the last. It is built when first opened. */
function trendTable(points) {
  const details = el("details.trend-numbers", el("summary", "Table of the changes"));
  const cell = (tag, scope, text) => attributed(el(tag, text), { scope });
  const row = (point) =>
    el(
      "tr",
      cell("th", "row", point.day),
      TREND_MEASURES.map(({ key, text }) => el("td", point[key] == null ? "–" : text(point[key]))),
      el("td", number(point.repos)),
      el("td", point.before && trendDifference(point.before, point, Infinity).text),
    );
  const open = () => {
    const titles = [
      "Day",
      ...TREND_MEASURES.map(({ title }) => title),
      "Repos",
      "What was checked",
    ];
    const head = titles.map((title) => cell("th", "col", title));
    const rows = points.filter(
      (point, index) => point.change !== points[index - 1]?.change || point === points.at(-1),
    );
    const table = el("table", el("thead", el("tr", head)), el("tbody", rows.reverse().map(row)));
    const label = "The days on which something changed, the latest first";
    details.append(
      attributed(el("div", table), { role: "region", "aria-label": label, tabindex: 0 }),
    );
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}

/** `scope` is `{}` for the org, `{team}` or `{repo}`. Null if the report has no history of it. */
export function trend(scope = {}) {
  if (!report.history) return null;
  const { points, step } = trendPoints(scope);
  if (!points.some((point) => point.repos)) return null;
  if (points.length === 1) {
    const day = TREND_DATE.format(points[0].time);
    return el(
      "div.trend",
      el("p.trend-caveat", `The history starts on ${day}. A trend needs a second day.`),
    );
  }
  let before = null;
  points.forEach((point, index) => {
    const isStillAbsent = !point.repos && !points[index - 1]?.repos;
    if (before && !isStillAbsent) Object.assign(point, { before }, trendDifference(before, point));
    if (point.repos) before = point;
  });
  const panels = TREND_MEASURES.map((measure) => trendPanel(measure, points));
  return el(
    "div.trend",
    el("div.trend-panels", panels),
    trendCaveats(points, step),
    trendTable(points),
  );
}
