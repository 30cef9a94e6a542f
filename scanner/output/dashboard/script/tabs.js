// The links between views. The search, and the filters that mean the same, go from list to list.
import { runs } from "./data.js";
import { attributed, el } from "./dom.js";
import { select } from "./list.js";
import { link } from "./route.js";
import { INVENTORY, labelOf, listOf, TABS } from "./views.js";
import { number } from "./words.js";

const SHARED_FILTERS = ["repo", "rule", "severity"];

function targetOf(list, state) {
  const from = listOf(state);
  const shared = SHARED_FILTERS.filter(
    (name) => from && name in from.filters && name in list.filters,
  );
  return {
    view: list.view,
    ...Object.fromEntries(["q", ...shared].map((name) => [name, state[name]])),
  };
}

const tabLink = (id, anchor, isCurrent) =>
  attributed(anchor, { id, "aria-current": isCurrent && "page" });

const currentTab = ({ view }) =>
  TABS.find(({ list, views }) => list.view === view || views?.includes(view));

/** `rows` are those of the list on show, which need not be selected again. */
export function tabs(state, rows) {
  const current = currentTab(state);
  const links = TABS.map((tab) => {
    const { list, isCounted, label = labelOf(list) } = tab;
    const target = targetOf(list, state);
    const counted = () => (list.view === state.view ? rows : select(list, target));
    const badge = isCounted && [" ", el("span.count", number(counted().length))];
    return tabLink(`tab-${label.toLowerCase()}`, link(target, label, badge), tab === current);
  });
  return [tabLink("tab-overview", link({ view: "overview" }, "Overview"), !current), links];
}

export function inventoryTabs(state) {
  if (currentTab(state)?.list !== INVENTORY[0]) return null;
  const links = INVENTORY.map((list) =>
    tabLink(
      `inventory-${list.view}`,
      link(targetOf(list, state), labelOf(list)),
      list.view === state.view,
    ),
  );
  const hint = el(
    "span.dim",
    "For instances and environments, scan with ",
    el("code.rule", "--values"),
  );
  return [links, !runs.length && hint];
}
