// The rules that could not run in the scope, or in one repo. Their silence is no zero.
import { distinct } from "./collections.js";
import { repoNames, report, rules } from "./data.js";
import { el } from "./dom.js";
import { link } from "./route.js";
import { inRepo, inScope, isRepoInScope, perScope } from "./scope.js";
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

/** Whether a rule is off, or ran on no repo that holds Terraform. */
export function isBlind(name, repo) {
  const { severity, is_blind } = rules.get(name);
  const missed = gapsOf({ rule: name, repo });
  const ranOn = (each) => each.score !== null && !missed.some((gap) => gap.repos.has(each.repo));
  return (
    severity === "off" ||
    is_blind ||
    (missed.length > 0 && !inRepo(inScope.repos(), repo).some(ranOn))
  );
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
