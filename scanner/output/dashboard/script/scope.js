// What every view and count is limited to: one team's things, and findings that a root may reach.
import { groupBy, lazy } from "./collections.js";
import {
  acceptedFindings,
  calls,
  directories,
  failures,
  findings,
  fixedFindings,
  newFindings,
  repos,
  resources,
  runs,
  toolPins,
  undecidedBlocks,
} from "./data.js";
import { route } from "./route.js";

export const scopeKey = () => `${route().hide ?? ""} ${route().owner ?? ""}`;

export const perScope = (compute) => lazy(compute, scopeKey);

function owned(rows) {
  const { owner } = route();
  return owner ? rows.filter((row) => row.owners.includes(owner)) : rows;
}

const shownFindings = (some) =>
  perScope(() => (route().hide ? owned(some).filter((each) => !each.unreached) : owned(some)));

/** A team's repos are those in which it owns anything. */
export const reposByOwner = lazy(() => {
  const groups = groupBy([...repos, ...directories, ...findings], (each) => each.owners);
  return new Map(
    [...groups].map(([owner, some]) => [owner, new Set(some.map(({ repo }) => repo))]),
  );
});

/** A team that owns nothing now may have owned a fixed finding. */
export const everyOwner = lazy(
  () => new Set([...reposByOwner().keys(), ...fixedFindings.flatMap((each) => each.owners)]),
);

export function isRepoInScope(name) {
  const { owner } = route();
  return !owner || Boolean(reposByOwner().get(owner)?.has(name));
}

export const inScope = {
  repos: perScope(() => repos.filter(({ repo }) => isRepoInScope(repo))),
  findings: shownFindings(findings),
  new: shownFindings(newFindings),
  fixed: shownFindings(fixedFindings),
  accepted: shownFindings(acceptedFindings),
  directories: perScope(() => owned(directories)),
  calls: perScope(() => owned(calls())),
  resources: perScope(() => owned(resources())),
  toolPins: perScope(() => owned(toolPins())),
  failures: perScope(() => owned(failures())),
  runs: perScope(() => owned(runs)),
  undecided: perScope(() => owned(undecidedBlocks())),
};

export const inRepo = (rows, repo) => (repo ? rows.filter((row) => row.repo === repo) : rows);
