"""Remember what functions made of values, which may later turn out to be secrets."""

from scanner.lang.marks import unmarked
from scanner.lang.values import Items, Members, Value
from scanner.secrets.functions import changed_argument, rendered_argument


class FunctionResults:
    def __init__(self) -> None:
        self.results: dict[tuple[str, str | int], Value] = {}
        """By the text that was changed, and the result. A collection is told apart by its `id`."""
        self.rendered: dict[int, Value] = {}
        """What became text, such as a template's variables. Their names may tell of secrets."""

    def note(self, function: str, arguments: list[Value], result: Value) -> None:
        if (argument := changed_argument(function, arguments)) is not None:
            text, result = unmarked(argument)[0], unmarked(result)[0]
            if isinstance(text, str) and isinstance(result, (str, Items, Members)):
                self.results[text, result if isinstance(result, str) else id(result)] = result
        elif (argument := rendered_argument(function, arguments)) is not None:
            self.rendered[id(argument)] = argument

    def absorb(self, other: "FunctionResults") -> None:
        self.results |= other.results
        self.rendered |= other.rendered
