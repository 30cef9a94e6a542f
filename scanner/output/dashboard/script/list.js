// What every list can do: be filtered, searched, drawn and taken away.
//
// A list has a `view` for the URL, a `title`, a `noun` for one row, `columns`, and `rows(state)`.
// `filters` gives, by name, a row's value or values. One that is null is applied by `rows`.
// `subject` names a filter that says what the view is about, and so is never cleared.
// It may have a default `order`, a `note(state)`, a `total(rows)`, a `none(state)` to say
// that it is empty, and a `draw` of its own.
import { el, printable } from "./dom.js";
import { exportButtons } from "./exporting.js";
import { card, empty, separated } from "./parts.js";
import { pagedTable, sorted, table } from "./table.js";
import { inflect, plural } from "./words.js";

/** Make a test that every word of the query is in a row's text, as the page shows it. */
function searcher(query, columns) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const parts = columns.filter((each) => !each.numeric).map((each) => each.words ?? each.value);
  return (row) => {
    row.searchText ??= printable(parts.map((part) => part?.(row)).join(" ")).toLowerCase();
    return words.every((word) => row.searchText.includes(word));
  };
}

const holds = (values, wanted) =>
  Array.isArray(values) ? values.includes(wanted) : values === wanted;

export function select(list, state) {
  let rows = list.rows(state);
  for (const [name, valuesOf] of Object.entries(list.filters)) {
    if (state[name] && valuesOf) rows = rows.filter((row) => holds(valuesOf(row), state[name]));
  }
  return state.q ? rows.filter(searcher(state.q, list.columns)) : rows;
}

export const filterNames = (list) =>
  Object.keys(list.filters).filter((name) => name !== list.subject);

export const isFiltered = (list, state) => ["q", ...filterNames(list)].some((name) => state[name]);

export const unfiltered = (list, state) => ({
  view: state.view,
  ...(list.subject && { [list.subject]: state[list.subject] }),
});

export function listExport(list, rows, state, inOrder) {
  const whole = isFiltered(list, state) ? select(list, unfiltered(list, state)) : rows;
  return exportButtons(list.view, list.columns, rows, whole, inOrder);
}

function noRows(list, state) {
  const things = inflect(0, list.noun);
  if (isFiltered(list, state)) return empty(`No ${things} match.`);
  if (list.none) return empty(list.none(state));
  return empty(`${state.owner ? "This team" : "This report"} has no ${things}.`);
}

export function listCard(list, rows, state) {
  const ordered = state.sort ? state : { ...state, ...list.order };
  const buttons = listExport(list, rows, state, (some) => sorted(some, list.columns, ordered));
  return card(
    list.title,
    [el("span", separated([plural(rows.length, list.noun), list.total?.(rows)])), buttons],
    list.note?.(state),
    rows.length ? pagedTable(list.columns, rows, ordered) : noRows(list, state),
  );
}

/** A short list beside a view's main one. */
export function sideCard(title, aside, columns, rows, ...notes) {
  const buttons = exportButtons(title.toLowerCase().replaceAll(" ", "-"), columns, rows);
  return card(title, [aside, buttons], notes, table(columns, rows));
}
