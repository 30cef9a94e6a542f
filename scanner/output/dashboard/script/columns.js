// The columns that many lists share. One definition serves the page, the search and the exports.
//
// `value` gives a row's text or number, to sort by. `cell` draws it, unless it is null.
// `exported` stands in for `value` in a file, as `{Heading: row => value}`, and `words` in a search.
import { el } from "./dom.js";
import { ownerLinks, repoLink } from "./parts.js";
import { place, placeText, placeUrl, shownPlace } from "./places.js";
import { link } from "./route.js";
import { number } from "./words.js";

export const unknown = () => el("span.dim", "–");

export const textColumn = (title, value, cell = (row) => value(row) ?? unknown()) => ({
  title,
  value,
  cell,
});

export const codeColumn = (title, value) =>
  textColumn(title, value, (row) => (value(row) ? el("code", value(row)) : unknown()));

/** `opens` gives the state that lists what a row's number counts. Null is unknown, not zero. */
export function countColumn(title, value, opens) {
  const cell = (row) => {
    const howMany = value(row);
    if (!howMany) return howMany === null ? unknown() : el("span.dim", "0");
    return opens ? link(opens(row), number(howMany)) : number(howMany);
  };
  return { title, value, cell, numeric: true };
}

export const WHERE = {
  title: "Where",
  value: (row) => `${row.repo} ${shownPlace(row)}`,
  cell: (row) => [el("p", repoLink(row.repo)), el("p", place(row))],
  exported: { Repo: (row) => row.repo, Where: placeText, Link: placeUrl },
};

export const OWNERS = {
  title: "Owners",
  value: (row) => row.owners.join(", "),
  cell: (row) => ownerLinks(row.owners),
  words: (row) => `@${row.owners.join(" @")}`,
};
