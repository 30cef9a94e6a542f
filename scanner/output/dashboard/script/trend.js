// The score and findings over time: a chart of each, and the table of their numbers.
import { textColumn } from "./columns.js";
import { report } from "./data.js";
import { attributed, el } from "./dom.js";
import { exportButtons } from "./exporting.js";
import { TREND_MOST_NAMED, trendDifference, trendPoints } from "./history.js";
import { trendAxis, trendPlot } from "./plot.js";
import { number, plural } from "./words.js";

const TREND_MEASURES = [
  { key: "score", title: "Score", better: 1, text: (value) => value.toFixed(1) },
  { key: "errors", title: "Errors", better: -1, text: number },
  { key: "warnings", title: "Warnings", better: -1, text: number },
  { key: "notes", title: "Notes", better: -1, text: number },
];
const TREND_DATE = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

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

const TREND_COLUMNS = [
  textColumn("Day", (point) => point.day),
  ...TREND_MEASURES.map(({ key, title, text }) =>
    textColumn(
      title,
      (point) => point[key],
      (point) => (point[key] == null ? "–" : text(point[key])),
    ),
  ),
  textColumn(
    "Repos",
    (point) => point.repos,
    (point) => number(point.repos),
  ),
  textColumn("What was checked", (point) =>
    point.before ? trendDifference(point.before, point, Infinity).text : "",
  ),
];

/** List the days on which something changed, and the last. */
function trendTable(points) {
  const changes = points
    .filter((point, index) => point.change !== points[index - 1]?.change || point === points.at(-1))
    .reverse();
  const [day, ...others] = TREND_COLUMNS;
  const heading = (scope, text) => attributed(el("th", text), { scope });
  const row = (point) =>
    el(
      "tr",
      heading("row", day.cell(point)),
      others.map(({ cell }) => el("td", cell(point))),
    );
  const head = TREND_COLUMNS.map(({ title }) => heading("col", title));
  const table = el("table", el("thead", el("tr", head)), el("tbody", changes.map(row)));
  const label = "The days on which something changed, the latest first";
  return el(
    "details.trend-numbers",
    el("summary", "Table of the changes"),
    exportButtons("trend", TREND_COLUMNS, changes),
    attributed(el("div.trend-table", table), { role: "region", "aria-label": label, tabindex: 0 }),
  );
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
