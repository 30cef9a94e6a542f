// What to fix first. Work that several teams own is shown once, under all of them.
import { groupBy } from "./collections.js";
import { el } from "./dom.js";
import { causeRoute, findingTags, moreLink, noFindings, ownersKey } from "./findings.js";
import {
  card,
  countedLink,
  empty,
  ownerLinks,
  repoLink,
  separated,
  severityCounts,
  severityMark,
} from "./parts.js";
import { place } from "./places.js";
import { byCause, morePressing } from "./ranking.js";
import { link, route } from "./route.js";
import { inScope, perScope } from "./scope.js";
import { plural } from "./words.js";

const MOST_WORKLISTS = 4;
const MOST_ITEMS = 8;

function causeItem(group, filters) {
  const [first] = group;
  const where = [[repoLink(first.repo), " ", place(first)], moreLink(group, filters)];
  return el(
    "li.cause",
    severityMark(first.severity),
    el("div.what", findingTags(group), link(causeRoute(group, filters), first.message)),
    el("div.where", separated(where)),
  );
}

/** The first few of some causes, and a link to the rest. */
export function causeList(groups, limit, filters) {
  const state = { owner: route().owner, ...filters };
  const rest = groups.length - limit;
  return el(
    "ul",
    groups.slice(0, limit).map((group) => causeItem(group, state)),
    rest > 0 && el("li.rest", countedLink({ view: "findings", ...state }, rest, "more cause")),
  );
}

const worklists = perScope(() =>
  [...groupBy(inScope.findings(), (each) => [ownersKey(each)])]
    .map(([owners, some]) => ({ owners, some, causes: byCause(some) }))
    .sort((a, b) => morePressing(a.causes[0], b.causes[0])),
);

export function worklistCard() {
  const shown = worklists().slice(0, MOST_WORKLISTS);
  // Fewer teams each get more of the room.
  const limit = Math.floor(MOST_ITEMS / shown.length);
  const item = ({ owners, some, causes }) =>
    el(
      "li.team",
      el("div.team-head", el("h3", ownerLinks(some[0].owners)), severityCounts(some, { owners })),
      causeList(causes, limit, { owners }),
    );
  const all = inScope.findings().length;
  const element = card(
    "Fix first, by team",
    all > 0 && link({ view: "findings" }, `All ${plural(all, "finding")}`),
    shown.length ? el("ul.rows", shown.map(item)) : empty(noFindings({})),
  );
  element.classList.add("fix-first");
  return element;
}
