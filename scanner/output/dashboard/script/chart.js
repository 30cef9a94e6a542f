// Bars. The numbers always stand beside them in words, so screen readers skip the bars.
import { sum } from "./data.js";
import { attributed, el } from "./dom.js";
import { number, plural } from "./words.js";

const SERIES = 4;
const COMMIT = /^[0-9a-f]{40}$/;

function bar(parts) {
  const segments = parts.map(({ kind, size }) => {
    const segment = el(`span.swatch.${kind}`);
    segment.style.flexGrow = size;
    return segment;
  });
  return attributed(el("div.stack", segments), { "aria-hidden": "true" });
}

export function meter(part, whole) {
  const parts = [
    { kind: "series-0", size: part },
    { kind: "track", size: whole - part },
  ];
  return bar(parts.filter(({ size }) => size > 0));
}

/** A bar of `{label, size, isRisky}` parts, largest first, over a legend in the same order. */
export function stacked(parts) {
  const shown = parts
    .slice(0, SERIES)
    .map((part, index) => ({ ...part, kind: part.isRisky ? "risk" : `series-${index}` }));
  const rest = parts.slice(SERIES);
  if (rest.length) {
    shown.push({
      kind: "other",
      label: plural(rest.length, "other"),
      size: sum(rest, ({ size }) => size),
    });
  }
  const entry = ({ kind, label, size }) =>
    el("li", el(`span.swatch.${kind}`), el("span", label), el("span.dim", `×${number(size)}`));
  return [bar(shown), el("ul.legend", shown.map(entry))];
}

export function versionName({ version, pinned }) {
  if (!version) return pinned === "none" ? "unpinned" : "no version";
  const name = COMMIT.test(version) ? version.slice(0, 10) : version;
  return pinned === "none" ? `${name} (unpinned)` : name;
}

export function versionChart({ versions }) {
  return stacked(
    versions.map((use) => ({
      label: versionName(use),
      size: use.calls,
      isRisky: use.pinned === "none",
    })),
  );
}
