"""Help that spells arguments as manuals do: `ORG...` or `[FACTS...]`, with no Python types."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainCommand(TyperCommand):
    """typer keeps the types of `ctx` and `formatter` private."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_spelled, self._arguments())]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(_spelled(each), each.help or "") for each in self._arguments()]
        options = (each for each in self.get_params(ctx) if not isinstance(each, TyperArgument))
        records = list(filter(None, (option.get_help_record(ctx) for option in options)))
        for title, rows in (("Arguments", arguments), ("Options", records)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


def _spelled(argument: TyperArgument) -> str:
    name = (argument.metavar or str(argument.name).upper()).strip("[]")
    if argument.nargs == -1 and "..." not in name:
        name += "..."
    return name if argument.required else f"[{name}]"
