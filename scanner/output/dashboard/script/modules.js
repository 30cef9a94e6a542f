// Remote modules by version, and the calls of one module.
import { callsTo } from "./callers.js";
import { CALLED_MODULE, CALLS, moduleLink, versionName } from "./calls.js";
import { stacked } from "./chart.js";
import { distinct, groupBy, largestFirst } from "./collections.js";
import { countColumn, textColumn } from "./columns.js";
import { el } from "./dom.js";
import { listCard } from "./list.js";
import { card, countedLink, empty, separated } from "./parts.js";
import { latest, LATEST_COLUMNS, toolsCard } from "./releases.js";
import { link } from "./route.js";
import { inRepo, inScope, perScope } from "./scope.js";
import { plural } from "./words.js";

const MOST_MODULES = 5;

/** `standing` is that of the version which is furthest behind. */
function moduleUse(address, some, repo) {
  const versions = largestFirst(
    groupBy(some, (call) => [versionName(call)]),
    ([, each]) => each.length,
  );
  const standings = versions.map(([, [call]]) => call.standing).filter(Boolean);
  return {
    address,
    repo,
    kind: some[0].source_kind,
    calls: some.length,
    repos: distinct(some.map((call) => call.repo)).length,
    versions,
    standing: largestFirst(standings, (each) => each.behind)[0],
  };
}

function moduleUses(repo) {
  const remote = inRepo(inScope.calls(), repo).filter((call) => call.is_remote);
  return [...groupBy(remote, (call) => [call.address])]
    .map(([address, some]) => moduleUse(address, some, repo))
    .sort((a, b) => b.calls - a.calls || b.repos - a.repos);
}

const moduleUsesInScope = perScope(() => moduleUses());

const callsOf = ({ address, repo }) => ({ view: "module", address, repo });

const callersOf = (use) => ({ ...callsOf(use), view: "callers" });

const versionChart = (use, more = callsOf(use)) =>
  stacked(
    use.versions.map(([version, some]) => ({
      label: version,
      size: some.length,
      isRisky: some[0].pinned === "none",
      opens: { ...callsOf(use), version },
    })),
    more,
  );

const moduleReach = (use) =>
  separated([
    countedLink(callsOf(use), use.calls, "call"),
    !use.repo && countedLink(callersOf(use), use.repos, "repo"),
    use.standing && el("span", "latest ", latest(use.standing)),
  ]);

export const MODULES = {
  view: "modules",
  title: "Remote modules",
  label: "Modules",
  noun: "module",
  rows: ({ repo }) => (repo ? moduleUses(repo) : moduleUsesInScope()),
  filters: { repo: null },
  columns: [
    textColumn(
      "Module",
      (use) => use.address,
      (use) => el("strong", moduleLink(use.address, use.repo)),
    ),
    textColumn("Source", (use) => use.kind),
    {
      title: "Calls by version",
      cell: (use) => el("div.chart", versionChart(use)),
      words: (use) => use.versions.map(([version]) => version),
      exported: {
        "Calls by version": (use) =>
          use.versions.map(([version, some]) => `${version} ×${some.length}`).join(", "),
      },
    },
    ...LATEST_COLUMNS,
    countColumn(
      "Versions",
      (use) => use.versions.length,
      (use) => ({ ...callsOf(use), sort: "version" }),
    ),
    countColumn("Calls", (use) => use.calls, callsOf),
    countColumn("Repos", (use) => use.repos, callersOf),
  ],
  draw: (rows, state) => [listCard(MODULES, rows, state), toolsCard(state.repo)],
};

function drawModule(rows, state) {
  const { address, repo, owner } = state;
  const all = inRepo(MODULE.rows(state), repo);
  if (!all.length) {
    const who = owner ? "This team never calls" : "No repo in this report calls";
    return card("Module", null, empty(repo ? "That repo never calls" : who, " that module."));
  }
  const use = moduleUse(address, all, repo);
  const chart = all[0].is_remote && el("div.padded", versionChart(use, null));
  return [card(address, el("span", moduleReach(use)), chart), listCard(MODULE, rows, state)];
}

export const MODULE = {
  ...CALLS,
  view: "module",
  title: "Calls",
  subject: "address",
  rows: ({ address }) => callsTo(address),
  filters: { address: null, repo: CALLS.filters.repo, version: versionName },
  columns: CALLS.columns.map((each) => (each === CALLED_MODULE ? { ...each, cell: null } : each)),
  draw: drawModule,
};

export function modulesCard(title, repo) {
  const uses = MODULES.rows({ repo });
  const item = (use) =>
    el(
      "li.module",
      el("div.team-head", el("h3", moduleLink(use.address, repo)), el("p.dim", moduleReach(use))),
      versionChart(use),
    );
  const all =
    uses.length > 1 && link({ view: "modules", repo }, `All ${plural(uses.length, "module")}`);
  return uses.length > 0 && card(title, all, el("ul.rows", uses.slice(0, MOST_MODULES).map(item)));
}
