// Remote modules by version, and who calls each version of one.
import { versionChart, versionName } from "./chart.js";
import { report } from "./data.js";
import { el } from "./dom.js";
import { card, empty, repoLink, separated } from "./parts.js";
import { latestNote, standingColumns, toolsCard, worstStanding } from "./releases.js";
import { link } from "./route.js";
import { countColumn, pagedTable } from "./table.js";
import { plural } from "./words.js";

export const moduleLink = ({ address }) => link({ view: "module", address }, address);

export const moduleReach = (module) =>
  separated([
    plural(module.calls, "call"),
    plural(module.repos, "repo"),
    plural(module.versions.length, "version"),
    latestNote(module),
  ]);

const MODULE_COLUMNS = [
  {
    title: "Module",
    sort: (module) => module.address,
    cell: (module) => el("strong", moduleLink(module)),
  },
  {
    title: "Source",
    sort: (module) => module.source_kind,
    cell: (module) => el("span.rule", module.source_kind),
  },
  { title: "Calls by version", cell: (module) => el("div.chart", versionChart(module)) },
  // Which versions are in use is in the chart.
  ...standingColumns(worstStanding).slice(1),
  countColumn("Versions", (module) => module.versions.length),
  countColumn("Calls", (module) => module.calls),
  countColumn("Repos", (module) => module.repos),
];

const CALLER_COLUMNS = [
  {
    title: "Version",
    sort: ({ use }) => use.version,
    cell: ({ use }) => el("code", versionName(use)),
  },
  { title: "Pinned", sort: ({ use }) => use.pinned, cell: ({ use }) => use.pinned || "unknown" },
  ...standingColumns(({ use }) => use.standing),
  { title: "Repo", sort: ({ repo }) => repo, cell: ({ repo }) => repoLink(repo) },
  countColumn("Calls", ({ calls }) => calls),
];

export function modulesView(some, state) {
  const aside = `${plural(some.length, "module")}, with calls counted over every repo`;
  return [
    card("Remote modules", aside, pagedTable(MODULE_COLUMNS, some, state)),
    toolsCard(state.repo),
  ];
}

export function moduleView(state) {
  const module = report.modules.find(({ address }) => address === state.address);
  if (!module) return card("Module", null, empty("No repo in this report calls that module."));
  const callers = module.versions.flatMap((use) =>
    Object.entries(use.repos).map(([repo, calls]) => ({ use, repo, calls })),
  );
  return card(
    module.address,
    moduleReach(module),
    el("div.padded", versionChart(module)),
    pagedTable(CALLER_COLUMNS, callers, state),
  );
}
