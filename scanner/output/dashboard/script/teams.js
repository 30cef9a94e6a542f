// Each team's worklist: in short for the overview, and as a table.
import { byCause, findingsByOwner } from "./data.js";
import { el } from "./dom.js";
import { causeItem } from "./findings.js";
import { card, scoreText, severityCounts } from "./parts.js";
import { link } from "./route.js";
import { countColumn, pagedTable } from "./table.js";
import { plural } from "./words.js";

const teamLink = ({ owner }) => link({ view: "findings", owner }, owner);

function topCauses({ owner }, limit) {
  const groups = byCause(findingsByOwner.get(owner) ?? []);
  const rest = groups.length - limit;
  return el(
    "ul",
    groups.slice(0, limit).map((group) => causeItem(group, { owner })),
    rest > 0 && el("li.rest", link({ view: "findings", owner }, plural(rest, "more cause"))),
  );
}

export function worklist(team, limit) {
  const score = team.score !== null && el("span.dim", `score ${scoreText(team.score)}`);
  return el(
    "li.team",
    el(
      "div.team-head",
      el("h3", teamLink(team)),
      score,
      severityCounts(team, { owner: team.owner }),
    ),
    topCauses(team, limit),
  );
}

const TEAM_COLUMNS = [
  { title: "Team", sort: (team) => team.owner, cell: (team) => el("strong", teamLink(team)) },
  {
    title: "Fix first",
    cell: (team) =>
      findingsByOwner.has(team.owner) ? topCauses(team, 2) : el("span.dim", "Nothing to fix"),
  },
  {
    title: "Score",
    numeric: true,
    sort: (team) => team.score,
    cell: (team) => scoreText(team.score),
  },
  countColumn("Errors", (team) => team.errors),
  countColumn("Warnings", (team) => team.warnings),
  countColumn("Notes", (team) => team.notes),
  countColumn("Repos", (team) => team.repos),
  countColumn("Modules", (team) => team.modules),
];

export const teamsView = (some, state) =>
  card("Teams", plural(some.length, "team"), pagedTable(TEAM_COLUMNS, some, state));
