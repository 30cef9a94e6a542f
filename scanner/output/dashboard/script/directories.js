// Modules, roots and units with their backends, and the resource blocks in them.
import { stacked } from "./chart.js";
import { distinct, groupBy, largestFirst } from "./collections.js";
import { codeColumn, OWNERS, textColumn, unknown, WHERE } from "./columns.js";
import { el } from "./dom.js";
import { card, explainer, separated, severityLabel } from "./parts.js";
import { link } from "./route.js";
import { inRepo, inScope, perScope } from "./scope.js";
import { number } from "./words.js";

const directoryKey = ({ repo, module }) => `${repo}\n${module}`;

const findingsByDirectory = perScope(() =>
  groupBy(inScope.findings(), (each) => [directoryKey(each)]),
);

export const rulesBrokenIn = (directory) =>
  distinct((findingsByDirectory().get(directoryKey(directory)) ?? []).map(({ rule }) => rule));

const LOCKING_NOTE =
  "Locking is unknown where the code doesn't decide it, such as a backend that is completed at init.";

export const DIRECTORIES = {
  view: "directories",
  title: "Modules, roots and units",
  label: "Directories",
  noun: "directory",
  rows: inScope.directories,
  filters: {
    repo: (each) => each.repo,
    kind: ({ kind }) => (kind === "unit" ? [kind] : [kind, "module"]),
    backend: (each) => each.backend,
    locking: (each) => each.locking,
    rule: rulesBrokenIn,
  },
  note: ({ locking }) => locking === "unknown" && explainer(LOCKING_NOTE),
  columns: [
    { ...WHERE, exported: { Repo: null, Directory: (each) => each.module, ...WHERE.exported } },
    textColumn("Kind", (each) => each.kind),
    codeColumn("Backend", (each) => each.backend),
    textColumn(
      "Locking",
      (each) => each.locking,
      ({ locking }) =>
        locking === "off" ? severityLabel("warning", "off") : (locking ?? unknown()),
    ),
    textColumn("Environments", (each) => each.environments.join(", ") || null),
    OWNERS,
  ],
};

export const RESOURCES = {
  view: "resources",
  title: "Resource blocks",
  label: "Resources",
  noun: "resource",
  rows: inScope.resources,
  filters: { repo: (each) => each.repo, type: (each) => each.type },
  columns: [codeColumn("Resource", ({ type, name }) => `${type}.${name}`), WHERE, OWNERS],
};

const stateHolders = (repo) => inRepo(inScope.directories(), repo).filter((each) => each.backend);

/** How many states have locking on, off and unknown. */
export function lockingLinks(repo) {
  const groups = groupBy(stateHolders(repo), (each) => [each.locking]);
  const links = ["on", "off", "unknown"].map(
    (locking) =>
      groups.has(locking) &&
      link(
        { view: "directories", repo, locking },
        `${number(groups.get(locking).length)} ${locking}`,
      ),
  );
  return groups.size > 0 && el("p", "Locking: ", separated(links));
}

export function backendsCard(repo) {
  const parts = [...groupBy(stateHolders(repo), (each) => [each.backend])].map(
    ([backend, some]) => ({
      label: backend,
      size: some.length,
      opens: { view: "directories", repo, backend },
    }),
  );
  const chart = stacked(largestFirst(parts, (part) => part.size));
  return parts.length > 0 && card("Backends", lockingLinks(repo), el("div.padded", chart));
}
