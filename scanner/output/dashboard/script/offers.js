// The modules, repos and teams that a search matches, besides the rows of the list on show.
import { moduleLink } from "./calls.js";
import { attributed, el } from "./dom.js";
import { FINDINGS } from "./findings.js";
import { select } from "./list.js";
import { MODULES } from "./modules.js";
import { repoLink, separated, teamLink } from "./parts.js";
import { REPOS } from "./repos.js";
import { link } from "./route.js";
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

export function offers({ view, q }) {
  if (!q?.trim()) return null;
  const lines = OFFERS.filter(([list]) => list.view !== view).map(([list, linkTo]) => {
    const rows = select(list, { q });
    const named = linkTo ? rows.slice(0, MOST_OFFERED).map(linkTo) : [];
    const all = link({ view: list.view, q }, `See ${plural(rows.length, list.noun)}`);
    const links = separated([...named, rows.length > named.length && all]);
    return rows.length > 0 && el("li", el("span.dim", labelOf(list)), el("span", links));
  });
  if (!lines.some(Boolean)) return null;
  return attributed(el("section.card.offers", el("ul", lines)), { "aria-label": "Also found" });
}
