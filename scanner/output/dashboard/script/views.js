// Which lists there are, and under which tab.
import { CALLERS } from "./callers.js";
import { CALLS } from "./calls.js";
import { report, runs } from "./data.js";
import { DIRECTORIES, RESOURCES } from "./directories.js";
import { FINDINGS } from "./findings.js";
import {
  BY_ENVIRONMENT,
  BY_MODULE,
  BY_TEAM,
  BY_TYPE,
  INSTANCES,
  RUNS,
  UNDECIDED,
} from "./instances.js";
import { MODULE, MODULES } from "./modules.js";
import { TOOL_PINS } from "./releases.js";
import { REPOS } from "./repos.js";
import { RULES } from "./rules.js";
import { FAILURES } from "./score.js";
import { TEAMS } from "./teams.js";

/** The lists that the inventory's own row of links offers. */
export const INVENTORY = [
  ...(runs.length ? [BY_TYPE, BY_TEAM, BY_MODULE, BY_ENVIRONMENT, UNDECIDED] : []),
  ...[DIRECTORIES, CALLS, RESOURCES],
  ...(report.releases_at ? [TOOL_PINS] : []),
];

/** A tab opens its `list`, and stays marked in its other `views`. */
export const TABS = [
  { list: FINDINGS, isCounted: true },
  { list: FAILURES },
  { list: REPOS, isCounted: true, views: ["repo"] },
  { list: MODULES, isCounted: true, views: [MODULE.view, CALLERS.view] },
  {
    list: INVENTORY[0],
    label: "Inventory",
    views: [...INVENTORY, RUNS, INSTANCES].map((list) => list.view),
  },
  { list: TEAMS, isCounted: true },
  { list: RULES, isCounted: true },
];

const LISTS = [...TABS.map((tab) => tab.list), ...INVENTORY, MODULE, CALLERS, RUNS, INSTANCES];

export const listOf = (state) => LISTS.find(({ view }) => view === state.view);

export const labelOf = (list) => list.label ?? list.title;
