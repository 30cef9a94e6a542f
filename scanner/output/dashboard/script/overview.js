// The first screen, for the org or for a team: what it has, how it is going, and what to fix first.
import { report } from "./data.js";
import { backendsCard } from "./directories.js";
import { el } from "./dom.js";
import { headline } from "./headline.js";
import { listCard } from "./list.js";
import { modulesCard } from "./modules.js";
import { card } from "./parts.js";
import { byCause } from "./ranking.js";
import { RULES } from "./rules.js";
import { inScope } from "./scope.js";
import { trend } from "./trend.js";
import { causeList, worklistCard } from "./worklist.js";

const MOST_CAUSES = 2;
const STATE_RULES = ["state-shared", "state-unlocked"];

/** The worst causes among each `[findings, filters]`. With none, the headline has said it all. */
function causesCard(title, lists) {
  const items = lists
    .filter(([some]) => some.length)
    .map(([some, filters]) => el("li", causeList(byCause(some), MOST_CAUSES, filters)));
  return items.length > 0 && card(title, null, el("ul.rows", items));
}

function columns() {
  const changes = ["new", "fixed"].map((status) => [inScope[status](), { status }]);
  const states = STATE_RULES.map((rule) => [
    inScope.findings().filter((each) => each.rule === rule),
    { rule },
  ]);
  const alerts = [
    causesCard("New and fixed", changes),
    causesCard("Shared and unlocked states", states),
  ];
  const inventory = [modulesCard("Most used modules"), backendsCard()];
  const filled = [alerts, inventory].filter((cards) => cards.some(Boolean));
  return el(
    "div.columns",
    worklistCard(),
    filled.map((cards) => el("div.column", cards)),
  );
}

export function trendCard(scope, aside) {
  const chart = report.history && trend(scope);
  return chart && card("Trend", aside, chart);
}

export function overview({ owner, hide, sort, order }) {
  const broken = RULES.rows({}).filter((rule) => rule.findings);
  return [
    headline(),
    trendCard({ team: owner }, hide && "With unreached findings"),
    columns(),
    broken.length > 0 && listCard(RULES, broken, { sort, order }),
  ];
}
