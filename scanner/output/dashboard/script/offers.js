// The modules, repos and teams that a search matches, besides the rows of the list on show.
import { CALLS, moduleLink } from "./calls.js";
import { DIRECTORIES, RESOURCES } from "./directories.js";
import { attributed, el } from "./dom.js";
import { FINDINGS } from "./findings.js";
import { select } from "./list.js";
import { MODULES } from "./modules.js";
import { repoLink, separated, teamLink } from "./parts.js";
import { REPOS } from "./repos.js";
import { link } from "./route.js";
import { FAILURES } from "./score.js";
import { TEAMS } from "./teams.js";
import { labelOf } from "./views.js";
import { plural } from "./words.js";

const MOST_OFFERED = 3;
const OFFERS = [
  [MODULES, (use) => moduleLink(use.address)],
  [REPOS, (row) => repoLink(row.repo)],
  [TEAMS, (row) => teamLink(row.owner)],
  [FINDINGS, null],
];
// These are long, so they are searched only for what would otherwise be found nowhere.
const LAST_OFFERS = [DIRECTORIES, CALLS, RESOURCES, FAILURES].map((list) => [list, null]);

function offerLines(offered, { view, q }) {
  const lines = offered
    .filter(([list]) => list.view !== view)
    .map(([list, linkTo]) => {
      const rows = select(list, { q });
      const named = linkTo ? rows.slice(0, MOST_OFFERED).map(linkTo) : [];
      const all = link({ view: list.view, q }, `See ${plural(rows.length, list.noun)}`);
      const links = separated([...named, rows.length > named.length && all]);
      return rows.length > 0 && el("li", el("span.dim", labelOf(list)), el("span", links));
    });
  return lines.filter(Boolean);
}

/** `rows` are those of the list on show. */
export function offers(state, rows) {
  if (!state.q?.trim()) return null;
  let lines = offerLines(OFFERS, state);
  if (!lines.length && !rows.length) lines = offerLines(LAST_OFFERS, state);
  if (!lines.length) return null;
  return attributed(el("section.card.offers", el("ul", lines)), { "aria-label": "Also found" });
}
