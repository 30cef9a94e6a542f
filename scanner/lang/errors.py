"""How an evaluation fails. A message never quotes a value, since any value may be a secret."""


class Invalid(Exception):
    """An error that Terraform would report too, and that `try` catches."""

    def __init__(self, message: str, at: int = 0) -> None:
        self.message = message
        self.at = at
        """The offset in the expression's text."""


class Exhausted(Exception):
    """A limit of tffacts was reached. Terraform might go on, so `try` does not catch this."""

    def __init__(self, limit: str) -> None:
        self.limit = limit
        """What was exceeded, as in `a number of over 2,000 digits`."""


class Unsure(Exception):
    """A function can't tell what Terraform would give, so its result is unknown."""

    def __init__(self, why: str) -> None:
        self.why = why
        """It follows the function's name and a comma: `whose encoding tffacts does not know`."""
