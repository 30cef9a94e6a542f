"""What all commands share: checks of their options, and help that reads as a manual does."""

from collections import Counter
from typing import Any, get_args, get_type_hints

from typer.core import TyperArgument, TyperCommand

from scanner.cli.streams import print_warning
from scanner.errors import InputError

_ORDER = "tffacts.order"
# Directories that are written to, and a file that is read as well.
_NO_STREAMS = {("--out", "DIR"), ("--snapshots", "DIR"), ("--history", "FILE")}


def options_in_order(ctx: Any) -> list[str]:
    """Give the name of each option on the command line, as often as it stands there."""
    return list(ctx.meta[_ORDER])


class PlainCommand(TyperCommand):
    """typer keeps the types of `ctx` and `formatter` private."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, _, in_order = self.make_parser(ctx).parse_args(list(args))
        ctx.meta[_ORDER] = [each.name for each in in_order]
        if not ctx.resilient_parsing:  # Else a shell is asking for completions.
            _check_options(given, in_order)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_spelled, self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = [
            described_option(each)
            for each in self.get_params(ctx)
            if not isinstance(each, TyperArgument)
        ]
        for title, rows in (("Arguments", self.described_arguments()), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def described_arguments(self) -> list[tuple[str, str]]:
        """Read the help where it is declared: an old typer with a new click drops it."""
        declared = get_type_hints(self.callback, include_extras=True)
        return [
            (_spelled(each), get_args(declared[str(each.name)])[1].help)
            for each in self._arguments()
        ]

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


def described_option(option: Any) -> tuple[str, str]:
    """Give an option's row in `--help` and in the manual: its flags, and what it does."""
    return _flags(option), _described(option)


def _check_options(given: dict[str, object], in_order: list[Any]) -> None:
    options = Counter(each for each in in_order if not isinstance(each, TyperArgument))
    for option, count in options.items():
        flag = max(option.opts, key=len)
        if given.get(option.name) == "-" and (flag, option.metavar) in _NO_STREAMS:
            raise InputError(
                f"{flag} can't be standard output. Give it a path. For a file named -, write ./- "
                "instead."
            )
        if count > 1 and not (option.multiple or option.is_flag):
            print_warning(f"{flag} is given {count} times, and only the last is used.")


def _spelled(argument: TyperArgument) -> str:
    name = (argument.metavar or str(argument.name).upper()).strip("[]")
    if argument.nargs == -1 and " " not in name and "..." not in name:
        name += "..."
    return name if argument.required else f"[{name}]"


def _flags(option: Any) -> str:
    return f"{', '.join(sorted(option.opts, key=len))} {option.metavar or ''}".rstrip()


def _described(option: Any) -> str:
    if option.required:
        return f"{option.help} Required."
    if option.is_flag or option.default is None:
        return str(option.help)
    default = "the current directory" if str(option.default) == "." else option.default
    return f"{option.help} Default: {default}."
