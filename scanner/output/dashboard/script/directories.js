// Modules, roots and units with their backends, and the resource blocks in them.
import { stacked } from "./chart.js";
import { count, distinct, groupBy, largestFirst } from "./collections.js";
import { codeColumn, OWNERS, textColumn, unknown, WHERE } from "./columns.js";
import { el } from "./dom.js";
import { card, countedLink, explainer, separated, severityLabel } from "./parts.js";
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

const LOCATION_NOTE =
  "The code doesn't say where these states are, so two roots could share one without a finding.";

const locationOf = ({ is_located }) =>
  is_located === null ? null : is_located ? "known" : "unknown";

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
    location: locationOf,
    rule: rulesBrokenIn,
  },
  note: ({ locking, location }) => [
    locking === "unknown" && explainer(LOCKING_NOTE),
    location === "unknown" && explainer(LOCATION_NOTE),
  ],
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
    textColumn("State location", locationOf, null),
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

/** No state counts as shared unless its location is known. */
export function unlocatedLink() {
  const howMany = count(stateHolders(), (each) => !each.is_located);
  const states = countedLink({ view: "directories", location: "unknown" }, howMany, "state");
  return howMany > 0 && el("p", "Sharing is unknown for ", states);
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
