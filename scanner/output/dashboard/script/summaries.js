// Each repo's counts and score, within the scope.
import { count, groupBy } from "./collections.js";
import { repoNames, report, scoreChanges, shares } from "./data.js";
import { route } from "./route.js";
import { inScope, perScope } from "./scope.js";

/** A team's score in a repo is over the directories that it owns there. */
function scoreOf(repo, ownDirectories, share) {
  if (share) return { score: share.score, checks: share.checks, isPart: true };
  if (!ownDirectories.length) return { score: null, checks: [] };
  return { score: repo.score, checks: repo.checks, change: scoreChanges.get(repo.repo) };
}

export const repoSummaries = perScope(() => {
  const [found, folders, blocks, called, run] = [
    "findings",
    "directories",
    "resources",
    "calls",
    "runs",
  ].map((name) => groupBy(inScope[name](), (each) => [each.repo]));
  const ownShares = new Map(
    shares.filter(({ owner }) => owner === route().owner).map((each) => [each.repo, each]),
  );
  const compared = repoNames(report.baseline?.repos ?? []);
  return inScope.repos().map((repo) => {
    const own = (groups) => groups.get(repo.repo) ?? [];
    const ofKind = (kind) => count(own(folders), (each) => each.kind === kind);
    const [roots, units] = [ofKind("root"), ofKind("unit")];
    return {
      repo: repo.repo,
      owners: repo.owners,
      commit: repo.commit,
      scannedAt: Date.parse(repo.scanned_at),
      hasDetails: repo.has_details,
      hasTerraform: repo.score !== null,
      hasBaseline: compared.has(repo.repo),
      lacksInstances: roots + units > 0 && !run.has(repo.repo),
      findings: own(found),
      roots,
      units,
      modules: own(folders).length - units,
      resources: own(blocks).length,
      calls: own(called).length,
      ...scoreOf(repo, own(folders), ownShares.get(repo.repo)),
    };
  });
});
