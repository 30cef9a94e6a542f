// The filter controls. They are built once, so they keep the focus while the view changes.
import { distinct, fixedFindings, report, repos, SEVERITIES } from "./data.js";
import { attributed, byId, el, fill } from "./dom.js";
import { link, update } from "./route.js";

const CHOICES = {
  owner: () =>
    distinct([
      ...report.teams.map((team) => team.owner),
      ...[...repos, ...fixedFindings].flatMap((each) => each.owners),
    ]).sort(),
  repo: () => repos.map((each) => each.repo),
  rule: () => report.rules.map((rule) => rule.name).sort(),
  severity: () => SEVERITIES,
  status: () => ["new", "fixed"],
};

const controls = new Map();

const option = (value, text = value) => attributed(el("option", text), { value });

function control(name) {
  if (!controls.has(name)) {
    const all = option("", name === "status" ? "Open" : "All");
    const select = attributed(
      el(
        "select",
        all,
        CHOICES[name]().map((value) => option(value)),
      ),
      { id: `filter-${name}` },
    );
    // A cause belongs to one rule.
    select.addEventListener("change", () =>
      update({ [name]: select.value, ...(name === "rule" && { cause: "" }) }),
    );
    const label = attributed(el("label", name[0].toUpperCase() + name.slice(1)), {
      for: select.id,
    });
    controls.set(name, el("div.filter", label, select));
  }
  return controls.get(name);
}

function choose(select, value) {
  select.value = value;
  if (select.value === value) return;
  // A link may name something that this report lacks. The control still shows what is filtered.
  select.append(option(value));
  select.value = value;
}

const activeFilters = el("div.active");

/** Show the controls that `names` lists, set to `state`. */
export function showFilters(names, state) {
  const shown = names.filter((name) => name in CHOICES && (name !== "status" || report.baseline));
  const wanted = shown.length ? [...shown.map(control), activeFilters] : [];
  const bar = byId("filters");
  if (
    wanted.length !== bar.children.length ||
    wanted.some((each, index) => each !== bar.children[index])
  ) {
    fill(bar, wanted);
  }
  for (const name of shown) choose(control(name).lastChild, state[name] ?? "");
  fill(
    activeFilters,
    names.includes("cause") && state.cause && el("span.dim", "Cause: ", el("code", state.cause)),
    ["q", ...names].some((name) => state[name]) && link({ view: state.view }, "Clear filters"),
  );
}
