// A table that sorts by any column and shows one page of rows.
//
// A column is `{title, cell}`. With `sort`, which gives a row's key, its heading is a button.
// A `numeric` column is aligned to the right and sorts from the largest first.
import { attributed, el } from "./dom.js";
import { update } from "./route.js";
import { number } from "./words.js";

const PAGE_ROWS = 50;
const COLLATOR = new Intl.Collator("en", { numeric: true });

const sortName = (column) => column.title.toLowerCase();

function sorted(rows, columns, { sort, order }) {
  const column = columns.find((each) => each.sort && sortName(each) === sort);
  if (!column) return rows;
  const sign = order === "descending" ? -1 : 1;
  const compare = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
  // What is unknown comes last in either order.
  return rows
    .map((row) => [column.sort(row), row])
    .sort(([a], [b]) =>
      a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b),
    )
    .map(([, row]) => row);
}

/** The id lets the button keep the focus when the view is drawn again. */
function button(id, text, changes) {
  const element = attributed(el("button", text), { id, type: "button" });
  element.addEventListener("click", () => update(changes));
  return element;
}

function heading(column, state) {
  const cell = attributed(el(column.numeric ? "th.numeric" : "th"), { scope: "col" });
  if (!column.sort) {
    cell.append(column.title);
    return cell;
  }
  const sort = sortName(column);
  const active = state.sort === sort;
  const descends = active ? state.order !== "descending" : column.numeric;
  const id = `sort-${sort.replaceAll(" ", "-")}`;
  cell.append(button(id, column.title, { sort, order: descends ? "descending" : "ascending" }));
  return attributed(cell, { "aria-sort": active && (descends ? "ascending" : "descending") });
}

/** Show every row, as given. */
export function table(columns, rows, state = {}) {
  const cell = (column, row) =>
    attributed(el(column.numeric ? "td.numeric" : "td", el("div", column.cell(row))), {
      "data-title": column.title,
    });
  return el(
    "table",
    el(
      "thead",
      el(
        "tr",
        columns.map((column) => heading(column, state)),
      ),
    ),
    el(
      "tbody",
      rows.map((row) =>
        el(
          "tr",
          columns.map((column) => cell(column, row)),
        ),
      ),
    ),
  );
}

function pager(page, pages, total) {
  const turn = (text, to) =>
    attributed(button(`page-${text.toLowerCase()}`, text, { page: to }), {
      disabled: to < 1 || to > pages,
    });
  const [first, last] = [(page - 1) * PAGE_ROWS + 1, Math.min(page * PAGE_ROWS, total)];
  const range = el("span.dim", `${number(first)}–${number(last)} of ${number(total)}`);
  return el("div.pager", range, turn("Previous", page - 1), turn("Next", page + 1));
}

/** Show the page and the order that the URL asks for. */
export function pagedTable(columns, rows, state) {
  const pages = Math.ceil(rows.length / PAGE_ROWS);
  const page = Math.max(1, Math.min(pages, Number.parseInt(state.page, 10) || 1));
  const shown = sorted(rows, columns, state).slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  return [table(columns, shown, state), pages > 1 && pager(page, pages, rows.length)];
}

export function countColumn(title, countOf) {
  const cell = (row) => (countOf(row) ? number(countOf(row)) : el("span.dim", "0"));
  return { title, numeric: true, sort: countOf, cell };
}
