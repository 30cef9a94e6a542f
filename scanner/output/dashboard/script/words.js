// Counts, shares and ages in words.

export const DAY = 86_400_000;
const AGES = [
  ["day", DAY],
  ["hour", 3_600_000],
  ["minute", 60_000],
];
const NUMBER = new Intl.NumberFormat("en");

export const number = (count) => NUMBER.format(count);

export const inflect = (count, noun) => (count === 1 ? noun : `${noun.replace(/ry$/, "rie")}s`);

export const plural = (count, noun) => `${number(count)} ${inflect(count, noun)}`;

/** Rounding never turns some into none, or most into all. */
export function percent(part, whole) {
  const rounded = whole ? Math.round((100 * part) / whole) : 0;
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

/** By the viewer's clock, so that an old report looks old. */
export function ago(time) {
  if (Number.isNaN(time)) return "at an unknown time";
  const age = Date.now() - time;
  const [unit, length] = AGES.find(([, length]) => age >= length) ?? [];
  return unit ? `${plural(Math.floor(age / length), unit)} ago` : "just now";
}

/** A rule's advice has code between backticks. This is the text that the page shows for it. */
export const withoutBackticks = (text) => text.replaceAll("`", "");
