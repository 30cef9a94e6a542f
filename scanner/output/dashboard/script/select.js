// Pick the rows that the search and the filters let through.
import { findings, fixedFindings, newFindings, report, repos } from "./data.js";

/** Make a test that every word of the query is somewhere in an item's fields, in any case. */
export function searcher(query, fieldsOf) {
  const words = (query ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return () => true;
  return (item) => {
    item.searchText ??= fieldsOf(item).flat().join(" ").toLowerCase();
    return words.every((word) => item.searchText.includes(word));
  };
}

export function selectFindings({ q, owner, repo, rule, severity, status, cause }) {
  const found = searcher(q, (each) => [
    each.rule,
    each.repo,
    each.module,
    each.file,
    each.owners,
    each.subject,
    each.message,
    each.fix,
    each.cause,
  ]);
  const pool = status === "new" ? newFindings : status === "fixed" ? fixedFindings : findings;
  return pool.filter(
    (each) =>
      (!owner || each.owners.includes(owner)) &&
      (!repo || each.repo === repo) &&
      (!rule || each.rule === rule) &&
      (!severity || each.severity === severity) &&
      (!cause || each.cause === cause) &&
      found(each),
  );
}

/** A team's repos are those that it owns, in whole or in part. */
export function selectRepos({ q, owner, rule, severity }) {
  const found = searcher(q, (each) => [each.repo, each.owners]);
  const reposOf = (some) => new Set(some.map((finding) => finding.repo));
  const affected = (rule || severity) && reposOf(selectFindings({ owner, rule, severity }));
  return repos.filter(
    (each) =>
      (!owner || each.owners.includes(owner) || each.directory_owners.includes(owner)) &&
      (!affected || affected.has(each.repo)) &&
      found(each),
  );
}

export function selectModules({ q, repo }) {
  const found = searcher(q, (each) => [each.address, each.versions.map((use) => use.version)]);
  const calledBy = (each) => each.versions.some((use) => Object.hasOwn(use.repos, repo));
  return report.modules.filter((each) => (!repo || calledBy(each)) && found(each));
}

export const selectTeams = ({ q }) => report.teams.filter(searcher(q, (team) => [team.owner]));

export const selectRules = ({ q }) =>
  report.rules.filter(searcher(q, (rule) => [rule.name, rule.why]));
