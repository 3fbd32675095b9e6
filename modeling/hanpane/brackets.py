"""The brackets in a name."""

import re

OPENING, CLOSING = "([{", ")]}"
_BRACKET = re.compile(r"[()\[\]{}]")


def unmatched(name: str) -> tuple[list[int], list[int]]:
    """Where the brackets are that never close, and those that never opened."""
    opened: list[int] = []
    stray = []
    for bracket in _BRACKET.finditer(name):
        if bracket[0] in OPENING:
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            stray.append(bracket.start())
    return opened, stray
