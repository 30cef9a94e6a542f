// A table that sorts by any column and shows one page of rows. `columns.js` describes a column.
import { attributed, button, el } from "./dom.js";
import { update } from "./route.js";
import { number } from "./words.js";

const PAGE_ROWS = 50;
const COLLATOR = new Intl.Collator("en", { numeric: true });

const sortName = (column) => column.title.toLowerCase();

export function sorted(rows, columns, { sort, order }) {
  const column = columns.find((each) => each.value && sortName(each) === sort);
  if (!column) return rows;
  const sign = order === "descending" ? -1 : 1;
  const compare = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
  // What is unknown comes last in either order.
  return rows
    .map((row) => [column.value(row), row])
    .sort(([a], [b]) =>
      a === null || b === null ? (a === null) - (b === null) : a === b ? 0 : sign * compare(a, b),
    )
    .map(([, row]) => row);
}

/** A numeric column is aligned to the right, and sorts from the largest first. */
function heading(column, state) {
  const cell = attributed(el(column.numeric ? "th.numeric" : "th"), { scope: "col" });
  if (!column.value || !state) {
    cell.append(column.title);
    return cell;
  }
  const sort = sortName(column);
  const active = state.sort === sort;
  const descends = active ? state.order !== "descending" : column.numeric;
  const id = `sort-${sort.replaceAll(" ", "-")}`;
  const order = descends ? "descending" : "ascending";
  cell.append(button(id, column.title, () => update({ sort, order })));
  return attributed(cell, { "aria-sort": active && (descends ? "ascending" : "descending") });
}

/** Show every row, as given. The URL holds one order, so only a view's main table has `state`. */
export function table(columns, rows, state = null) {
  const cell = (column, row) =>
    attributed(el(column.numeric ? "td.numeric" : "td", el("div", column.cell(row))), {
      "data-title": column.title,
    });
  const drawn = columns.filter((column) => column.cell);
  const line = (cellOf) => el("tr", drawn.map(cellOf));
  const head = line((column) => heading(column, state));
  const body = rows.map((row) => line((column) => cell(column, row)));
  return el("div.scrolls", el("table", el("thead", head), el("tbody", body)));
}

function pager(page, pages, total) {
  const turn = (text, to) =>
    attributed(
      button(`page-${text.toLowerCase()}`, text, () => update({ page: to })),
      { disabled: to < 1 || to > pages },
    );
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
