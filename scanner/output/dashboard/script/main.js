// Draw the view that the URL names, and wire the search box.
import { lazy } from "./collections.js";
import { byId, fill, printable } from "./dom.js";
import { buildScopeControls, showFilters, showScope } from "./filters.js";
import { freshness, writtenAt } from "./freshness.js";
import { listCard, select } from "./list.js";
import { notices } from "./notices.js";
import { offers } from "./offers.js";
import { overview } from "./overview.js";
import { keepingPosition } from "./position.js";
import { repoView } from "./repo.js";
import { hashOf, route, update } from "./route.js";
import { scopeKey } from "./scope.js";
import { notFoundCard } from "./not_found.js";
import { inventoryTabs, tabs } from "./tabs.js";
import { listOf } from "./views.js";
import { plural } from "./words.js";

const ORG_TITLE = byId("heading").textContent;

const showNotices = lazy(() => fill(byId("notices"), notices()), scopeKey);

function showTitles(list, { view, owner, repo, address }) {
  const whose =
    owner === "unowned" ? "Terraform that is unowned" : owner ? `Terraform of ${owner}` : ORG_TITLE;
  const what = view === "repo" ? repo : view === "module" ? address : list?.title;
  fill(byId("heading"), whose);
  document.title = printable([what, whose, "tffacts"].filter(Boolean).join(" · "));
}

function content(list, rows, state) {
  if (!list) return state.view === "repo" ? repoView(state) : overview(state);
  return [offers(state, rows), list.draw ? list.draw(rows, state) : listCard(list, rows, state)];
}

function draw() {
  const state = route();
  const list = listOf(state);
  const rows = list && select(list, state);
  if (byId("search").value !== (state.q ?? "")) byId("search").value = state.q ?? "";
  showTitles(list, state);
  showScope(state);
  showNotices();
  showFilters(list, state);
  fill(byId("freshness"), freshness());
  fill(byId("tabs"), tabs(state, rows));
  fill(byId("inventory"), inventoryTabs(state));
  fill(byId("view"), notFoundCard(state) ?? content(list, rows, state));
  fill(byId("announcer"), list && plural(rows.length, list.noun));
  fill(byId("written"), writtenAt());
}

function search({ target }) {
  const state = route();
  // One search is one step of the history, however many keys it takes.
  if (listOf(state)) update({ q: target.value }, { replace: Boolean(state.q) });
  else location.hash = hashOf({ view: "findings", repo: state.repo, q: target.value });
}

function focusSearch(event) {
  const isTyping = event.target.matches("#search, select");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping) return;
  event.preventDefault();
  byId("search").focus();
}

byId("search").addEventListener("input", search);
addEventListener("keydown", focusSearch);
addEventListener("hashchange", () => keepingPosition(draw));
buildScopeControls();
draw();
