"""The oracle's command line, which the package's docstring describes."""

import argparse
import shutil
import sys
from collections import Counter

from tests.lang import oracle
from tests.lang.oracle import judge
from tests.lang.oracle.comparison import Standing, compare
from tests.lang.oracle.generator import generate
from tests.lang.oracle.ours import our_verdict


def main():
    options = _options()
    terraform = shutil.which("terraform")
    if terraform is None or not judge.version(terraform).startswith(judge.VERSION):
        sys.exit(f"error: the oracle needs Terraform {judge.VERSION}x first on the PATH.")
    expressions = _expressions(options)
    verdicts = judge.judge_with_cache(terraform, expressions)
    ours = {text: our_verdict(text) for text in expressions}
    outcomes = {text: compare(verdicts[text], ours[text]) for text in expressions}
    if options.seeds:
        least = Standing.HELD_BACK if options.held_back else Standing.CONTRADICTS
        listed = [text for text in expressions if outcomes[text].standing >= least]
        expressions = sorted(listed, key=lambda text: (-outcomes[text].standing, len(text)))
        expressions = expressions[: options.limit]
    for text in expressions:
        standing, reason = outcomes[text]
        print(f"{text}\n    terraform  {verdicts[text]}\n    ours       {ours[text]}")
        print(f"    {standing.name.lower().replace('_', ' ')}{reason and ': '}{reason}")
    if options.seeds:
        print(_summary([verdicts[text] for text in outcomes], outcomes.values()))
    return int(any(outcome.standing is Standing.CONTRADICTS for outcome in outcomes.values()))


def _options():
    parser = argparse.ArgumentParser(
        prog="python -m tests.lang.oracle",
        description=oracle.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("expressions", nargs="*", metavar="EXPR")
    parser.add_argument("--seeds", metavar="A:B", type=_seeds, help="from A up to B, without B")
    parser.add_argument("--function", metavar="NAME", action="append", default=[])
    parser.add_argument("--held-back", action="store_true")
    parser.add_argument("--limit", type=int, default=40, help="list at most this many")
    return parser.parse_args()


def _seeds(text):
    first, last = text.split(":")
    return range(int(first), int(last))


def _expressions(options):
    if options.seeds:
        return list(dict.fromkeys(generate(seed, options.function) for seed in options.seeds))
    return options.expressions or [line.rstrip("\n") for line in sys.stdin if line.strip()]


def _summary(verdicts, outcomes):
    values = [verdict.value for verdict in verdicts if verdict.value is not None]
    crashes = sum(verdict.crashed for verdict in verdicts)
    unknown = sum(any(part.unknown for part in value.walk()) for value in values)
    sensitive = sum(any(part.sensitive for part in value.walk()) for value in values)
    held = Counter(reason for standing, reason in outcomes if standing is Standing.HELD_BACK)
    wrong = sum(standing is Standing.CONTRADICTS for standing, _ in outcomes)
    return "\n".join(
        [
            f"Judged {len(verdicts)} distinct expressions. In Terraform: "
            f"{len(verdicts) - len(values) - crashes} errors, {crashes} crashes, "
            f"{unknown} with an unknown, {sensitive} with a sensitive part.",
            f"Held back: {held.total()} ({held.total() / len(verdicts):.2%})",
            *(f"    {count} {reason}" for reason, count in held.most_common()),
            f"Contradictions: {wrong}",
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
