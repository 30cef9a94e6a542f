// Small pieces that several views share.
import { attributed, el } from "./dom.js";
import { link } from "./route.js";
import { number, plural } from "./words.js";

const MOST_OWNERS = 3;

export function card(title, aside, ...body) {
  const heading = el("div.card-head", el("h2", title), el("span.dim", aside));
  return attributed(el("section.card", heading, body), { "aria-label": title });
}

export const empty = (...words) => el("p.empty", words);

export const separated = (items, separator = " · ") =>
  items.filter(Boolean).flatMap((item, index) => (index ? [separator, item] : [item]));

/** Each severity has a shape of its own, besides its colour. */
export function severityMark(severity) {
  return attributed(el(`span.mark.${severity}`), {
    role: "img",
    "aria-label": severity,
    title: severity,
  });
}

export const severityLabel = (severity, text = severity) =>
  el("span.severity", el(`span.mark.${severity}`), text);

/** `tone` is `good`, `bad`, `wary` or `plain`. */
export const tag = (tone, text) => el(`span.tag.${tone}`, text);

/** Set what a rule's advice has between backticks as code. */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));

export const repoLink = (repo) => link({ view: "repo", repo }, repo);

export function ownerLinks(owners) {
  const links = owners
    .slice(0, MOST_OWNERS)
    .map((owner) => link({ view: "findings", owner }, owner));
  const rest = owners.slice(MOST_OWNERS);
  const more = attributed(el("span.dim", `${number(rest.length)} more`), {
    title: rest.join(", "),
  });
  return separated([...links, rest.length && more], ", ");
}

export function place({ file, line, module }) {
  return el("code", file ? `${file}${line ? `:${line}` : ""}` : module);
}

export const scoreText = (score) => (score === null ? "–" : score.toFixed(1));

export function scoreChange(change) {
  if (!change) return null;
  const points = change.after - change.before;
  if (!points) return el("span.change.dim", "no change");
  const text = `${points > 0 ? "▲ +" : "▼ −"}${Math.abs(points).toFixed(1)}`;
  const title = `${scoreText(change.before)} in the baseline, ${scoreText(change.after)} now, for what both hold`;
  return attributed(el(`span.change.${points > 0 ? "good" : "bad"}`, text), { title });
}

/** Count errors, warnings and notes in words, each a link to those findings. */
export function severityCounts({ errors, warnings, notes }, filters = {}) {
  const counts = [
    ["error", errors],
    ["warning", warnings],
    ["note", notes],
  ];
  const links = counts
    .filter(([, count]) => count)
    .map(([severity, count]) =>
      link(
        { view: "findings", ...filters, severity },
        severityLabel(severity, plural(count, severity)),
      ),
    );
  return el("span.counts", links.length ? links : "No findings");
}
