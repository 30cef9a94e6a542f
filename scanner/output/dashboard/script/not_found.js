// A link may name a team, repo or rule that this report lacks. That is not the same as no findings.
import { reposByName, rules } from "./data.js";
import { el } from "./dom.js";
import { card, empty } from "./parts.js";
import { link } from "./route.js";
import { everyOwner } from "./scope.js";

const KNOWN_NAMES = [
  ["owner", "team", (name) => everyOwner().has(name)],
  ["repo", "repo", (name) => reposByName.has(name)],
  ["rule", "rule", (name) => rules.has(name)],
];

/** Null if the report knows every name in the URL. */
export function notFoundCard(state) {
  const [key, noun] = KNOWN_NAMES.find(([name, , has]) => state[name] && !has(state[name])) ?? [];
  if (!key) return null;
  const view = state.view === key ? "repos" : state.view;
  const all = link({ ...state, view, [key]: "" }, `See all ${noun}s`);
  const words = [`The ${noun} `, el("code", state[key]), " is not in this report. ", all];
  return card("Not found", null, empty(words));
}
