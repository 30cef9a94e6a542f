// Group findings by cause, in the order of `analysis/findings/causes.py`.
import { groupBy } from "./collections.js";
import { SEVERITIES } from "./data.js";

const compareText = (a, b) => (a < b ? -1 : Number(a > b));

/** Code that no root reaches comes last. Before that: the worst severity, then the most places. */
export function morePressing(one, other) {
  const [[a], [b]] = [one, other];
  return (
    Boolean(a.unreached) - Boolean(b.unreached) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    a.seems_unused - b.seems_unused ||
    other.length - one.length ||
    compareText(a.rule, b.rule) ||
    compareText(a.cause, b.cause)
  );
}

export function byCause(some) {
  const ordered = [...some].sort((a, b) => a.seems_unused - b.seems_unused);
  const groups = groupBy(ordered, (each) => [
    (each.causeKey ??= `${Boolean(each.unreached)} ${each.severity} ${each.rule} ${each.cause}`),
  ]);
  return [...groups.values()].sort(morePressing);
}
