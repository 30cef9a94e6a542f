// One measure's line over time.
import { attributed } from "./dom.js";

const TREND_MOST_DOTS = 24;

function trendShape(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  shape.append(...children);
  return attributed(shape, attributes);
}

/** Counts start at zero. A score's axis spans whole tens, so that a small change looks small. */
export function trendAxis(key, values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (key !== "score") return [0, Math.max(most, 1)];
  const low = Math.min(90, 10 * Math.floor(least / 10));
  return [low, Math.max(low + 10, 10 * Math.ceil(most / 10))];
}

/** Positions are percentages, so the lines stretch with the page while dots stay round. */
export function trendPlot(points, key, [low, high], label) {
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
