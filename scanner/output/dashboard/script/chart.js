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

/**
 * A bar of `{label, size, opens, isRisky}` parts, largest first, over a legend in the same order.
 * With `more`, the state of a view that lists them all, the small parts share one entry.
 */
export function stacked(parts, more) {
  const kindOf = (part, index) =>
    part.isRisky ? "risk" : index < SERIES ? `series-${index}` : "other";
  const shown = parts.map((part, index) => ({ ...part, kind: kindOf(part, index) }));
  const rest = more && shown.length > SERIES + 1 ? shown.splice(SERIES) : [];
  const entry = (kind, anchor) => el("li", el(`span.swatch.${kind}`), anchor);
  const legend = shown.map(({ kind, label, size, opens }) =>
    entry(kind, link(opens, label, el("span.dim", ` ×${number(size)}`))),
  );
  if (rest.length) {
    shown.push({ kind: "other", size: sum(rest, ({ size }) => size) });
    legend.push(entry("other", link(more, `and ${plural(rest.length, "other")}`)));
  }
  return [bar(shown), el("ul.legend", legend)];
}
