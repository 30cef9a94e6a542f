// Draw the view that the URL names, and wire the search box.
import { attributed, byId, el, fill } from "./dom.js";
import { showFilters } from "./filters.js";
import { findingsView, isUnsure, noFindings } from "./findings.js";
import { freshness, notices } from "./freshness.js";
import { modulesView, moduleView } from "./modules.js";
import { overview } from "./overview.js";
import { empty, separated } from "./parts.js";
import { repoView } from "./repo.js";
import { reposView } from "./repos.js";
import { hashOf, link, route, update } from "./route.js";
import { rulesView } from "./rules.js";
import { selectFindings, selectModules, selectRepos, selectRules, selectTeams } from "./select.js";
import { teamsView } from "./teams.js";
import { number, plural } from "./words.js";

const LISTS = [
  {
    noun: "finding",
    title: "Findings",
    select: selectFindings,
    draw: findingsView,
    filters: ["owner", "repo", "rule", "severity", "status", "cause"],
  },
  {
    noun: "repo",
    title: "Repos",
    select: selectRepos,
    draw: reposView,
    filters: ["owner", "rule", "severity"],
  },
  { noun: "module", title: "Modules", select: selectModules, draw: modulesView, filters: ["repo"] },
  { noun: "team", title: "Teams", select: selectTeams, draw: teamsView, filters: [] },
  { noun: "rule", title: "Rules", select: selectRules, draw: rulesView, filters: [] },
].map((list) => ({ ...list, view: `${list.noun}s` }));

const DETAILS = new Map([
  ["repo", repoView],
  ["module", moduleView],
]);

const listOf = (state) => LISTS.find(({ view }) => view === state.view);

/** What a list would show if its tab were chosen. The search and filters follow from list to list. */
function preview(list, state) {
  const kept = listOf(state) ? ["q", ...list.filters] : [];
  const target = {
    view: list.view,
    ...Object.fromEntries(kept.map((name) => [name, state[name]])),
  };
  return { list, target, rows: list.select(target) };
}

function tabs(previews, state) {
  const current = previews.find(({ list }) => [list.view, list.noun].includes(state.view));
  const tab = (id, anchor, isCurrent) =>
    attributed(anchor, { id: `tab-${id}`, "aria-current": isCurrent && "page" });
  return [
    tab("overview", link({ view: "overview" }, "Overview"), !current),
    previews.map((each) => {
      const count = el("span.count", number(each.rows.length));
      return tab(each.list.view, link(each.target, each.list.title, " ", count), each === current);
    }),
  ];
}

function noRows({ list, target }, previews) {
  if (list.noun === "finding" && !target.q && !target.status && isUnsure(target))
    return empty(noFindings(target));
  if (!["q", ...list.filters].some((name) => target[name]))
    return empty(`This report has no ${list.view}.`);
  const elsewhere = previews
    .filter(({ rows }) => target.q && rows.length)
    .map((other) => link(other.target, plural(other.rows.length, other.list.noun)));
  return empty(
    `No ${list.view} match. `,
    elsewhere.length > 0 && ["See ", separated(elsewhere, " or "), "."],
  );
}

function content(previews, state) {
  const shown = previews.find(({ list }) => list.view === state.view);
  fill(byId("announcer"), shown && plural(shown.rows.length, shown.list.noun));
  if (!shown) return (DETAILS.get(state.view) ?? overview)(state);
  return shown.rows.length
    ? shown.list.draw(shown.rows, state)
    : el("div.card", noRows(shown, previews));
}

function draw() {
  const state = route();
  const previews = LISTS.map((list) => preview(list, state));
  if (byId("search").value !== (state.q ?? "")) byId("search").value = state.q ?? "";
  fill(byId("freshness"), freshness());
  fill(byId("tabs"), tabs(previews, state));
  showFilters(listOf(state)?.filters ?? [], state);
  fill(byId("view"), content(previews, state));
}

/** Draw again, and leave the keyboard where it was or else at the top of the new view. */
function redraw() {
  const focused = document.activeElement;
  draw();
  if (focused.isConnected && focused !== document.body) return;
  const twin = byId(focused.id);
  (twin && !twin.disabled ? twin : byId("view")).focus({ preventScroll: true });
  if (!twin) scrollTo(0, 0);
  else if (twin.closest(".pager")) twin.closest(".card").scrollIntoView();
}

function search({ target }) {
  const state = route();
  // One search is one step of the history, however many keys it takes.
  if (listOf(state)) update({ q: target.value }, { replace: Boolean(state.q) });
  else location.hash = hashOf({ view: "findings", repo: state.repo, q: target.value });
}

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select"))
    return;
  event.preventDefault();
  byId("search").focus();
}

byId("search").addEventListener("input", search);
addEventListener("keydown", focusSearch);
addEventListener("hashchange", redraw);
fill(byId("notices"), notices());
draw();
