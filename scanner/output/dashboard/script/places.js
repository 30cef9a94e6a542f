// A file and line, and its link to the forge from the repo's template (`analysis/org/links.py`).
import { reposByName } from "./data.js";
import { attributed, el } from "./dom.js";

export const placeText = ({ file, line, module }) =>
  file ? `${file}${line ? `:${line}` : ""}` : module;

const encodeName = (name) =>
  encodeURIComponent(name).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);

/** Null where a link could be wrong. A fixed finding's line is that of an older commit. */
export function placeUrl({ repo, module, file, line, status }) {
  const { link: template, commit } = reposByName.get(repo) ?? {};
  const path = file || (module === "." ? "" : module);
  const names = path.split("/");
  if (!template || status === "fixed" || names.includes("..") || !path.isWellFormed()) return null;
  const values = {
    commit,
    kind: file ? "blob" : "tree",
    path: names.map(encodeName).join("/"),
    line,
    next_line: line + 1,
  };
  const [toPath, toLine] = template;
  return (file && line ? toPath + toLine : toPath).replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

/** A lone dot would be too small to see or to click. */
export const shownPlace = (row) => (placeText(row) === "." ? "(top directory)" : placeText(row));

export function place(row, text = shownPlace(row)) {
  const href = placeUrl(row);
  if (!href) return el("code", text);
  return attributed(el("a.forge", el("code", text)), { href, target: "_blank", rel: "noreferrer" });
}
