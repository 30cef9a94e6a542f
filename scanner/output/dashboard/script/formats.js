// Rows as CSV or as a Markdown table, in which text from repos stays text.
import { printable } from "./dom.js";

const FORMULA = /^\s*[=+\-@]/;
// Markup, and what GitHub turns into a link, a mention or an emoji even when it is escaped.
const LIVE_WORD = /[\\`*[\]<>&|~$#@]|(?<![a-z\d])_|_(?![a-z\d])|:\/\/|www\.|:[\w+-]+:|\bGH-\d/i;

function fieldsOf(columns) {
  return Object.assign({}, ...columns.map((each) => each.exported ?? { [each.title]: each.value }));
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = printable(value);
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function asCsv(columns, rows) {
  const fields = fieldsOf(columns);
  const values = Object.values(fields);
  const lines = [Object.keys(fields), ...rows.map((row) => values.map((value) => value(row)))];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

function codeSpan(text) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ["`".repeat(longest + 1), longest ? " " : ""];
  // A table is split into cells before code is recognised.
  return fence + pad + text.replaceAll("|", "\\|") + pad + fence;
}

const markdownCell = (value) =>
  printable(String(value ?? ""))
    .split(" ")
    .map((word) => (LIVE_WORD.test(word) ? codeSpan(word) : word))
    .join(" ");

/** A row's link goes on its place, where CSV gives it a column. */
export function asMarkdown(columns, rows) {
  const { Link: urlOf, ...fields } = fieldsOf(columns);
  const titles = Object.keys(fields);
  const cell = (title, row) => {
    const text = markdownCell(fields[title](row));
    const url = title === "Where" && urlOf?.(row);
    return url ? `[${text}](${url})` : text;
  };
  const body = rows.map((row) => titles.map((title) => cell(title, row)));
  const lines = [titles, titles.map(() => "---"), ...body];
  return lines.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}
