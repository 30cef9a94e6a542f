"""Cut a string into what Terraform counts as its characters: a letter with its accents is one."""


def graphemes(text: str) -> list[str]:
    if text.isascii() and "\r\n" not in text:
        return list(text)
    import grapheme  # type: ignore[import-untyped]

    return list(grapheme.graphemes(text))
