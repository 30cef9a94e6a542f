// The controls of the scope and the filters. They outlive a change of rows, so they keep the focus.
import { count, distinct, lazy } from "./collections.js";
import { acceptedFindings, findings, report, SEVERITIES } from "./data.js";
import { attributed, byId, el, fill, option } from "./dom.js";
import { filterNames, isFiltered, unfiltered } from "./list.js";
import { link, route, update } from "./route.js";
import { everyOwner, inScope, scopeKey } from "./scope.js";
import { listOf } from "./views.js";
import { number } from "./words.js";

// A longer menu is slow to draw and of no use. The search finds those values.
const MOST_CHOICES = 1000;
const SET_BY_LINKS = ["cause", "reach", "owners", "unchecked", "directory", "address", "only"];
// What a change of one filter clears. A cause belongs to one rule, and is opened with its reach.
const DEPENDENTS = { rule: { cause: "", reach: "" }, cause: { reach: "" }, owner: { owners: "" } };
const CHOICES = {
  repo: () => inScope.repos().map((each) => each.repo),
  rule: () => report.rules.map((rule) => rule.name).sort(),
  severity: () => SEVERITIES,
  status: () => [
    ...(report.baseline ? ["new", "fixed"] : []),
    ...(acceptedFindings.length ? ["accepted"] : []),
  ],
};

const capital = (name) => name[0].toUpperCase() + name.slice(1);

function menu(name, label, all, choices) {
  const options = [option("", all), choices.map((value) => option(value))];
  const control = attributed(el("select", options), { id: `filter-${name}` });
  // Each arrow key changes a closed menu, and must not be a step of the history.
  let isKeyDown = false;
  control.addEventListener("keydown", () => (isKeyDown = true));
  for (const type of ["keyup", "pointerdown", "blur"])
    control.addEventListener(type, () => (isKeyDown = false));
  control.addEventListener("change", () => {
    update({ [name]: control.value, ...DEPENDENTS[name] }, { replace: isKeyDown });
  });
  return el("div.filter", attributed(el("label", label), { for: control.id }), control);
}

function choose(control, value = "") {
  control.value = value;
  if (control.value === value) return;
  // A link may name something that this report lacks. The control still shows what is filtered.
  control.append(option(value));
  control.value = value;
}

function choicesOf(list, name) {
  if (name in CHOICES) return CHOICES[name]();
  if (SET_BY_LINKS.includes(name)) return [];
  const rows = list.rows(unfiltered(list, route()));
  return distinct(rows.flatMap(list.filters[name])).filter(Boolean).sort();
}

const activeFilters = el("div.active");

/** Fill the bar for this view and scope, and give the names that got a menu. */
const filterMenus = lazy(
  () => {
    const list = listOf(route());
    const offered = (list ? filterNames(list) : [])
      .map((name) => [name, choicesOf(list, name)])
      .filter(([, choices]) => choices.length > 0 && choices.length <= MOST_CHOICES);
    const menus = offered.map(([name, choices]) =>
      menu(name, capital(name), name === "status" ? "Open" : "All", choices),
    );
    fill(byId("filters"), menus, list && activeFilters);
    return offered.map(([name]) => name);
  },
  () => `${route().view} ${listOf(route())?.subject && route().address} ${scopeKey()}`,
);

function chip(name, state) {
  const dropped = { [name]: "", ...DEPENDENTS[name] };
  const anchor = link({ ...state, page: "", ...dropped }, `${capital(name)}: ${state[name]} ✕`);
  return attributed(anchor, {
    class: "chip",
    "aria-label": `Remove the filter ${name}: ${state[name]}`,
  });
}

export function showFilters(list, state) {
  const withMenu = filterMenus();
  if (!list) return;
  for (const name of withMenu) choose(byId(`filter-${name}`), state[name]);
  const others = filterNames(list).filter(
    (name) => state[name] && !withMenu.includes(name) && name !== "reach",
  );
  fill(
    activeFilters,
    others.map((name) => chip(name, state)),
    isFiltered(list, state) && link(unfiltered(list, state), "Clear filters"),
  );
}

export function buildScopeControls() {
  const box = attributed(el("input"), { id: "hide", type: "checkbox" });
  box.addEventListener("change", () => update({ hide: box.checked && "unreached" }));
  const label = attributed(el("label.filter", box, el("span")), { id: "hide-label" });
  fill(byId("scope"), menu("owner", "Team", "All teams", [...everyOwner()].sort()), label);
}

export function showScope({ owner, hide }) {
  choose(byId("filter-owner"), owner);
  const unreached = count(
    findings,
    (each) => each.unreached && (!owner || each.owners.includes(owner)),
  );
  byId("hide").checked = Boolean(hide);
  byId("hide-label").hidden = !unreached && !hide;
  fill(byId("hide-label").lastChild, `Hide ${number(unreached)} unreached`);
}
