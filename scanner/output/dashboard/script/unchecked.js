// The rules that could not run in the scope, or in one repo. Their silence is no zero.
import { distinct } from "./collections.js";
import { repoNames, report, rules } from "./data.js";
import { el } from "./dom.js";
import { link } from "./route.js";
import { inRepo, isRepoInScope, perScope } from "./scope.js";
import { repoSummaries } from "./summaries.js";
import { plural } from "./words.js";

/** Each is `{rules, reason, is_alarm, repos}`, with a set of names as `repos`. */
export const gaps = perScope(() =>
  report.not_checked
    .map((gap) => ({ ...gap, repos: new Set([...repoNames(gap.repos)].filter(isRepoInScope)) }))
    .filter((gap) => gap.repos.size),
);

export const gapsOf = ({ rule, repo }) =>
  gaps().filter((gap) => (!rule || gap.rules.includes(rule)) && (!repo || gap.repos.has(repo)));

export function uncheckedRules({ rule, repo }) {
  const names = distinct(gapsOf({ rule, repo }).flatMap((gap) => gap.rules));
  return rule ? names.filter((name) => name === rule) : names;
}

/** Whether a rule is off, or ran nowhere. A repo with no root gives some rules nothing to check. */
export function isBlind(name, repo) {
  const missed = gapsOf({ rule: name, repo });
  const all = inRepo(repoSummaries(), repo).filter((each) => each.hasTerraform);
  const withRoots = all.filter((each) => each.roots + each.units > 0);
  const isMissed = (each) => missed.some((gap) => gap.repos.has(each.repo));
  const ranNowhere = missed.length > 0 && (withRoots.length ? withRoots : all).every(isMissed);
  return ranNowhere || rules.get(name).severity === "off";
}

export function uncheckedLink({ repo }) {
  const missed = uncheckedRules({ repo }).length;
  const text = `${plural(missed, "rule")} not checked`;
  return missed > 0 && link({ view: "rules", repo, ran: "not everywhere" }, text);
}

/** Why a rule did not run, and where. */
export const gapNotes = (state) =>
  gapsOf(state).map(({ reason, repos: names }) => {
    const where = link({ view: "repos", unchecked: state.rule }, plural(names.size, "repo"));
    return el("p.dim", "Not checked", !state.repo && [" in ", where], ". ", reason);
  });
