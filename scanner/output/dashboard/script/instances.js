// Stored instances: counted by type, team, module and environment, and the roots that hold them.
import { instancesColumn, moduleLink, moduleName } from "./calls.js";
import { count, groupBy, lazy, sum } from "./collections.js";
import { codeColumn, countColumn, OWNERS, textColumn, WHERE } from "./columns.js";
import { calls, resources } from "./data.js";
import { el } from "./dom.js";
import { countedLink, explainer } from "./parts.js";
import { place, placeText } from "./places.js";
import { link, route } from "./route.js";
import { inRepo, inScope, perScope } from "./scope.js";
import { repoSummaries } from "./summaries.js";
import { TEAM_NAME } from "./teams.js";
import { plural } from "./words.js";

const environmentOf = (row) => row.environment ?? "(unnamed)";

export const instancesIn = (run) => sum(run.types, ([, howMany]) => howMany);

const typeCounts = perScope(() =>
  inScope.runs().flatMap(({ directory, repo, module, owners, environment, types }) =>
    types.map(([type, instances]) => ({
      directory,
      repo,
      module,
      owners,
      environment,
      type,
      instances,
    })),
  ),
);

function instancesNote({ repo }) {
  const undecided = sum(inRepo(inScope.runs(), repo), (run) => run.undecided);
  const lacking = count(inRepo(repoSummaries(), repo), (each) => each.lacksInstances);
  const unexpanded = countedLink({ view: "repos", with: "no stored instances" }, lacking, "repo");
  return explainer(
    "These are the managed resources that a plan would list, after count and for_each.",
    undecided > 0 && [
      " They leave out ",
      countedLink({ view: "undecided", repo }, undecided, "undecided block"),
      ", whose instances are unknown.",
    ],
    lacking > 0 && [" No instances are stored for ", unexpanded, "."],
  );
}

const ENVIRONMENT = textColumn("Environment", environmentOf);
const OF_A_RUN = {
  repo: (row) => row.repo,
  environment: environmentOf,
  directory: (row) => row.module,
};
const MOST_FIRST = { note: instancesNote, order: { sort: "instances", order: "descending" } };

/** Add up some runs under each of their keys. A row's `filters` select its runs. */
function runTotals(name, keysOf, repo) {
  return [...groupBy(inRepo(inScope.runs(), repo), keysOf)].map(([key, some]) => ({
    [name]: key,
    filters: { repo, [name]: key },
    runs: some.length,
    instances: sum(some, instancesIn),
    undecided: sum(some, (run) => run.undecided),
  }));
}

const opensAs = (view) => (row) => ({ view, ...row.filters });
const INSTANCE_COUNT = countColumn("Instances", (row) => row.instances, opensAs("instances"));
const UNDECIDED_COUNT = countColumn("Undecided", (row) => row.undecided, opensAs("undecided"));

const runTotalColumns = (title) => [
  countColumn(title, (row) => row.runs, opensAs("runs")),
  INSTANCE_COUNT,
  UNDECIDED_COUNT,
];

const totalInstances = (rows) =>
  plural(
    sum(rows, (row) => row.instances),
    "instance",
  );

export const BY_TYPE = {
  ...MOST_FIRST,
  total: totalInstances,
  view: "types",
  title: "Instances by type",
  label: "By type",
  noun: "type",
  rows: ({ repo }) =>
    [...groupBy(inRepo(typeCounts(), repo), (row) => [row.type])].map(([type, some]) => ({
      type,
      filters: { repo, type },
      instances: sum(some, (row) => row.instances),
    })),
  filters: { repo: null },
  columns: [
    textColumn(
      "Type",
      (row) => row.type,
      (row) => link(opensAs("instances")(row), el("code", row.type)),
    ),
    INSTANCE_COUNT,
  ],
};

export const BY_TEAM = {
  ...MOST_FIRST,
  view: "team-instances",
  title: "Instances by team",
  label: "By team",
  noun: "team",
  rows: ({ repo }) =>
    runTotals("owner", (run) => (route().owner ? [route().owner] : run.owners), repo),
  filters: { repo: null },
  columns: [TEAM_NAME, ...runTotalColumns("Environments")],
};

export const BY_ENVIRONMENT = {
  ...MOST_FIRST,
  view: "environments",
  title: "Instances by environment",
  label: "By environment",
  noun: "environment",
  rows: ({ repo }) => runTotals("environment", (run) => [environmentOf(run)], repo),
  filters: { repo: null },
  columns: [ENVIRONMENT, ...runTotalColumns("Roots")],
};

const toCalls = ({ address, repo }) => ({ view: "module", address, repo, ...MOST_FIRST.order });

export const BY_MODULE = {
  ...MOST_FIRST,
  view: "module-instances",
  title: "Instances by module",
  label: "By module",
  noun: "module",
  rows: ({ repo }) =>
    [...groupBy(inRepo(inScope.calls(), repo), (call) => [moduleName(call)])]
      .filter(([, some]) => some.some((call) => call.instances !== null))
      .map(([address, some]) => ({
        address,
        repo,
        calls: some.length,
        instances: sum(some, (call) => call.instances),
        undecided: sum(some, (call) => call.undecided),
      })),
  filters: { repo: null },
  note: (state) => [
    instancesNote(state),
    explainer("A module's count includes the modules that it calls."),
  ],
  columns: [
    textColumn(
      "Module",
      (row) => row.address,
      (row) => moduleLink(row.address, row.repo),
    ),
    countColumn("Calls", (row) => row.calls, toCalls),
    instancesColumn(toCalls),
  ],
};

export const RUNS = {
  ...MOST_FIRST,
  view: "runs",
  title: "Roots in each environment",
  noun: "environment",
  rows: perScope(() =>
    inScope.runs().map((run) => ({
      ...run,
      filters: { repo: run.repo, directory: run.module, environment: environmentOf(run) },
      instances: instancesIn(run),
    })),
  ),
  filters: OF_A_RUN,
  columns: [WHERE, ENVIRONMENT, OWNERS, INSTANCE_COUNT, UNDECIDED_COUNT],
};

const blocksByDirectory = lazy(() => groupBy(resources(), (each) => [each.directory]));
const callingDirectories = lazy(() => new Set(calls().map((call) => call.directory)));

const ownBlocks = ({ directory, type }) =>
  (blocksByDirectory().get(directory) ?? []).filter((block) => block.type === type);

/** The root's own blocks of the type. Other instances come from the modules that it calls. */
function declarations(row) {
  const { repo, module } = row;
  const name = (block) => placeText(block).replace(`${module}/`, "");
  return [
    ownBlocks(row).map((block) => el("p", place(block, name(block)))),
    callingDirectories().has(row.directory) &&
      link({ view: "calls", repo, directory: module }, "Its module calls"),
  ];
}

export const INSTANCES = {
  ...MOST_FIRST,
  total: totalInstances,
  view: "instances",
  title: "Instances by root",
  noun: "row",
  rows: typeCounts,
  filters: { ...OF_A_RUN, type: (row) => row.type },
  columns: [
    codeColumn("Type", (row) => row.type),
    WHERE,
    {
      title: "Blocks",
      cell: declarations,
      words: (row) => ownBlocks(row).map(placeText),
      exported: { Blocks: (row) => ownBlocks(row).map(placeText).join(", ") },
    },
    ENVIRONMENT,
    OWNERS,
    countColumn("Instances", (row) => row.instances),
  ],
};

export const UNDECIDED = {
  view: "undecided",
  title: "Undecided blocks",
  label: "Undecided",
  noun: "block",
  rows: inScope.undecided,
  filters: OF_A_RUN,
  note: () =>
    explainer(
      "The instances of these blocks can't be listed, for example because a module was not fetched. ",
      el("code", "tffacts expand"),
      " gives the reason for each.",
    ),
  columns: [codeColumn("Block", (each) => each.address), WHERE, ENVIRONMENT, OWNERS],
};
