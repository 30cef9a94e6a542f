// The repos that call one module.
import { moduleName, versionName } from "./calls.js";
import { distinct, groupBy } from "./collections.js";
import { codeColumn, countColumn, OWNERS, textColumn } from "./columns.js";
import { el } from "./dom.js";
import { explainer, repoLink } from "./parts.js";
import { link } from "./route.js";
import { inRepo, inScope } from "./scope.js";

export const callsTo = (address) => inScope.calls().filter((call) => moduleName(call) === address);

export const CALLERS = {
  view: "callers",
  title: "Calling repos",
  noun: "repo",
  subject: "address",
  rows: ({ address, repo: only }) =>
    [...groupBy(inRepo(callsTo(address), only), (call) => [call.repo])].map(([repo, some]) => ({
      repo,
      address,
      calls: some.length,
      versions: distinct(some.map(versionName)).sort(),
      owners: distinct(some.flatMap((call) => call.owners)),
    })),
  filters: { address: null, repo: null },
  order: { sort: "calls", order: "descending" },
  note: ({ address }) =>
    explainer("The module is ", link({ view: "module", address }, address), "."),
  none: ({ owner }) => `${owner ? "This team never" : "No repo"} calls that module.`,
  columns: [
    textColumn(
      "Repo",
      (row) => row.repo,
      (row) => el("strong", repoLink(row.repo)),
    ),
    codeColumn("Versions", (row) => row.versions.join(", ")),
    OWNERS,
    countColumn(
      "Calls",
      (row) => row.calls,
      ({ address, repo }) => ({ view: "module", address, repo }),
    ),
  ],
};
