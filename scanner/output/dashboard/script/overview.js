// The first screen: what the org has, and what to fix first.
import { stacked, versionChart } from "./chart.js";
import {
  byCause,
  findings,
  findingsByOwner,
  fixedFindings,
  groupBy,
  newFindings,
  report,
  repos,
  sum,
} from "./data.js";
import { el } from "./dom.js";
import { causeItem, noFindings } from "./findings.js";
import { headline, isChecked } from "./headline.js";
import { moduleLink, moduleReach } from "./modules.js";
import { card, empty } from "./parts.js";
import { link } from "./route.js";
import { hasFindings, rulesView } from "./rules.js";
import { worklist } from "./teams.js";
import { plural } from "./words.js";

const MOST_TEAMS = 4;
const MOST_CAUSES = 2;
const MOST_MODULES = 5;
const STATE_RULES = ["state-shared", "state-unlocked"];

function worklistCard() {
  const teams = report.teams.filter(({ owner }) => findingsByOwner.has(owner));
  const shown = teams.slice(0, MOST_TEAMS);
  // Fewer teams each get more of the room.
  const limit = Math.floor((MOST_TEAMS * MOST_CAUSES) / shown.length);
  return card(
    "Fix first, by team",
    link({ view: "teams" }, `All ${plural(report.teams.length, "team")}`),
    shown.length
      ? el(
          "ul.rows",
          shown.map((team) => worklist(team, limit)),
        )
      : empty(report.not_checked.length ? noFindings({}) : "Nothing to fix."),
  );
}

/** The worst few causes among some findings, or nothing if there is none. */
function causeList(some, filters) {
  const groups = byCause(some);
  const rest = groups.length - MOST_CAUSES;
  const more =
    rest > 0 && el("li.rest", link({ view: "findings", ...filters }, plural(rest, "more cause")));
  const items = groups.slice(0, MOST_CAUSES).map((group) => causeItem(group, filters));
  return items.length ? el("li", el("ul", items, more)) : null;
}

function listsCard(title, lists, otherwise) {
  return card(title, null, lists.some(Boolean) ? el("ul.rows", lists) : empty(otherwise));
}

function changesCard() {
  const lists = [
    causeList(newFindings, { status: "new" }),
    causeList(fixedFindings, { status: "fixed" }),
  ];
  const hint = ["Give older facts to ", el("code.rule", "--baseline"), " to see what changed."];
  return listsCard(
    "New and fixed",
    lists,
    report.baseline ? "No finding is new, and none was fixed." : hint,
  );
}

function statesCard() {
  const lists = STATE_RULES.map((rule) =>
    causeList(
      findings.filter((each) => each.rule === rule),
      { rule },
    ),
  );
  const otherwise = STATE_RULES.every(isChecked)
    ? "No state is known to be shared or unlocked."
    : "Not fully checked: a rule is off, or the facts lack details.";
  return listsCard("Shared and unlocked states", lists, otherwise);
}

function modulesCard() {
  const item = (module) =>
    el(
      "li.module",
      el("h3", moduleLink(module)),
      el("p.dim", moduleReach(module)),
      versionChart(module),
    );
  const items = report.modules.slice(0, MOST_MODULES).map(item);
  return card(
    "Most used modules",
    items.length > 0 && link({ view: "modules" }, `All ${plural(report.modules.length, "module")}`),
    items.length ? el("ul.rows", items) : empty("No repo calls a remote module."),
  );
}

function backendsCard() {
  const byType = groupBy(
    repos.flatMap((repo) => repo.backends),
    ({ type }) => [type || "none"],
  );
  const parts = [...byType]
    .map(([label, some]) => ({ label, size: sum(some, ({ roots }) => roots) }))
    .sort((a, b) => b.size - a.size);
  const title = report.totals.units ? "Roots and units by backend" : "Roots by backend";
  return parts.length > 0 && card(title, null, el("div.padded", stacked(parts)));
}

/** Changes and states get a column of their own only when they have something to list. */
function columns() {
  const alerts = [changesCard(), statesCard()];
  const inventory = [modulesCard(), backendsCard()];
  if (alerts.some((each) => each.querySelector(".cause"))) {
    return el("div.columns", worklistCard(), el("div.column", alerts), el("div.column", inventory));
  }
  return el(
    "div.columns.two",
    worklistCard(),
    el("div.column", el("div.columns.two", alerts), inventory),
  );
}

export function overview(state) {
  const broken = report.rules.filter(hasFindings);
  return [headline(), columns(), broken.length > 0 && rulesView(broken, state)];
}
