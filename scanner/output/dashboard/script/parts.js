// Small pieces that several views share.
import { count } from "./collections.js";
import { SEVERITIES } from "./data.js";
import { attributed, el } from "./dom.js";
import { link } from "./route.js";
import { number, plural } from "./words.js";

const MOST_OWNERS = 3;

export function card(title, aside, ...body) {
  const heading = el("div.card-head", el("h2", title), el("div.aside", aside));
  return attributed(el("section.card", heading, body), { "aria-label": title });
}

export const empty = (...words) => el("p.empty", words);

export const explainer = (...words) => el("p.explainer", words);

export const separated = (items, separator = " · ") =>
  items.filter(Boolean).flatMap((item, index) => (index ? [separator, item] : [item]));

/** Each severity has a shape of its own, besides its colour. */
export const severityMark = (severity) =>
  attributed(el(`span.mark.${severity}`), { role: "img", "aria-label": severity });

export const severityLabel = (severity, text = severity) =>
  el("span.severity", el(`span.mark.${severity}`), text);

/** `tone` is `good`, `bad`, `wary` or `plain`. */
export const tag = (tone, text) => el(`span.tag.${tone}`, text);

/** Set what a rule's advice has between backticks as code. */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? el("code.whole", part) : part));

export const repoLink = (repo) => link({ view: "repo", repo }, repo);

export const teamLink = (owner) =>
  attributed(link({ view: "overview", owner }, owner), { class: "whole" });

/** `3 calls`, as a link to those calls. */
export const countedLink = (state, howMany, noun) => link(state, plural(howMany, noun));

export function ownerLinks(owners) {
  const links = (some) => separated(some.map(teamLink), ", ");
  const rest = owners.slice(MOST_OWNERS);
  return [
    links(owners.slice(0, MOST_OWNERS)),
    rest.length > 0 && el("details", el("summary", `${number(rest.length)} more`), links(rest)),
  ];
}

export const scoreText = (score) => (score === null ? "–" : score.toFixed(1));

export function scoreChange(change) {
  if (!change) return null;
  const points = change.after - change.before;
  if (!points) return el("span.change.dim", "no change");
  const text = `${points > 0 ? "▲ +" : "▼ −"}${Math.abs(points).toFixed(1)}`;
  return el(`span.change.${points > 0 ? "good" : "bad"}`, text);
}

export const countOfSeverity = (some, severity) =>
  count(some, (each) => each.severity === severity);

/** Count errors, warnings and notes in words, each a link to those findings. */
export function severityCounts(some, filters = {}) {
  const links = SEVERITIES.map((severity) => {
    const found = countOfSeverity(some, severity);
    const label = severityLabel(severity, plural(found, severity));
    return found > 0 && link({ view: "findings", ...filters, severity }, label);
  });
  return el("span.counts", links);
}
