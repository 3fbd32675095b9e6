"""The damage that real text has, applied to training windows. No offset moves, so the mentions stay valid."""

import re
from dataclasses import replace
from random import Random

from hanpane.documents import Document
from hanpane.training.recipe import Noise

_SPACE = re.compile(" ")
_LONG_WORD_START = re.compile(r"(?<![A-Za-z])[a-z](?=[a-z]{3})")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{5,10}(?!\S)")
_LOWER_CASE = re.compile("[a-z]+")


def add_noise(window: Document, random: Random, noise: Noise) -> Document:
    text = window.text
    if random.random() < noise.line_breaks:
        text = _wrap(text, random.randint(35, 100))
    if random.random() < noise.table_cells:
        text = _into_cells(text, window, random)
    if random.random() < noise.placeholders:
        text = _with_placeholders(text, window, random)
    for share, pattern in ((noise.upper_case, _LOWER_CASE), (noise.title_case, _LONG_WORD_START)):
        if random.random() < share:
            start = text.rfind(" ", 0, random.randrange(len(text) // 2 + 1)) + 1
            end = text.find(" ", start + random.randint(60, 250)) % (len(text) + 1)
            text = text[:start] + pattern.sub(lambda match: match[0].upper(), text[start:end]) + text[end:]
    return replace(window, text=text)


def _wrap(text: str, width: int) -> str:
    """Break lines as a PDF column does, inside names too."""
    return re.sub(f"(.{{{width}}}[^ \n]*[^- \n]) ", "\\1\n", text)


def _into_cells(text: str, window: Document, random: Random) -> str:
    """Cut the text into short cells or lines, most mentions standing alone in theirs."""
    separator = random.choice("\t\n")
    inside = _in_mentions(window)
    beside = {position for mention in window.mentions for position in (mention.start - 1, mention.end)}

    def gap(space: re.Match[str]) -> str:
        chance = 0.0 if space.start() in inside else 0.8 if space.start() in beside else 0.4
        return separator if random.random() < chance else " "

    return _SPACE.sub(gap, text)


def _with_placeholders(text: str, window: Document, random: Random) -> str:
    """Turn some ordinary words into markers such as [FIG] and <REF>, which text extraction leaves behind."""
    inside = _in_mentions(window)

    def marker(word: re.Match[str]) -> str:
        if not inside.isdisjoint(range(*word.span())) or random.random() > 0.15:
            return word[0]
        brackets = random.choice(["[]", "[]", "<>", "{}"])
        return brackets[0] + word[0][:-2].upper() + brackets[1]

    return _PLAIN_WORD.sub(marker, text)


def _in_mentions(window: Document) -> set[int]:
    return {position for mention in window.mentions for position in range(mention.start, mention.end)}
