"""What stands for the unknown parts of a string, such as its interpolations."""

UNKNOWN_TEXT = "\0"
"""No URL or version holds this character, and no pattern takes it for punctuation.

Regular expressions spell it as a backslash and a zero.
"""
