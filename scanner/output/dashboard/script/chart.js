// Bars. The numbers always stand beside them in words, so screen readers skip the bars.
import { sum } from "./collections.js";
import { attributed, el } from "./dom.js";
import { link } from "./route.js";
import { number, plural } from "./words.js";

const SERIES = 4;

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

/** A bar of `{label, size, opens, isRisky}` parts, largest first. `all` opens the small ones. */
export function stacked(parts, all) {
  const shown = parts
    .slice(0, SERIES)
    .map((part, index) => ({ ...part, kind: part.isRisky ? "risk" : `series-${index}` }));
  const rest = parts.slice(SERIES);
  if (rest.length) {
    shown.push({
      kind: "other",
      label: plural(rest.length, "other"),
      opens: all,
      size: sum(rest, ({ size }) => size),
    });
  }
  const entry = ({ kind, label, size, opens }) =>
    el("li", el(`span.swatch.${kind}`), link(opens, label, el("span.dim", ` ×${number(size)}`)));
  return [bar(shown), el("ul.legend", shown.map(entry))];
}
