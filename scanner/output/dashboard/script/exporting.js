// The buttons that take a list away.
import { attributed, button, byId, el, fill, option } from "./dom.js";
import { asCsv, asMarkdown } from "./formats.js";
import { number, plural } from "./words.js";

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  attributed(el("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A page that is served without TLS has no clipboard. It then saves a file. */
async function copy(name, text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied";
  } catch {
    download(name, "text/markdown", text);
    return "Saved";
  }
}

/** `shown` passed the filters, and `whole` is the list without them. Both span every page. */
export function exportButtons(name, columns, shown, whole = shown, inOrder = (rows) => rows) {
  const choices = [
    option("shown", `${number(shown.length)} filtered`),
    option("whole", `All ${number(whole.length)}`),
  ];
  const choice = attributed(el("select", choices), { "aria-label": "Rows to export" });
  const rows = () => inOrder(choice.value === "whole" ? whole : shown);
  const markdown = button(null, "Copy as Markdown", async () => {
    const chosen = rows();
    const verb = await copy(`${name}.md`, asMarkdown(columns, chosen));
    const done = `${verb} ${plural(chosen.length, "row")}`;
    fill(markdown, done);
    fill(byId("announcer"), done);
    setTimeout(() => fill(markdown, "Copy as Markdown"), 2000);
  });
  const csv = button(null, "Download CSV", () =>
    download(`${name}.csv`, "text/csv", asCsv(columns, rows())),
  );
  return shown.length > 0 && el("div.export", whole.length > shown.length && choice, markdown, csv);
}
