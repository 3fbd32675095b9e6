"""From offsets in a cell's plain text back to the cell, where NO2 is written NO<sub>2</sub>."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hanpane.documents import Document
from hanpane.formats.records.columns import flat

_TAG = re.compile(r"(?:<|&lt;)(/?)[A-Za-z](?:[^<>&]|&(?![lg]t;))*(?:>|&gt;)")
_PIECE = re.compile(rf"{_TAG.pattern}|&#?\w{{1,32}};|\S")
_NO_LETTER = re.compile(r"[\W_]+")
_CONTEXT_LETTERS = 12
_FARTHEST_SHIFT = 5000
_flat_piece = lru_cache(maxsize=1024)(flat)


def spans_in_cell(cell: str, document: Document) -> Iterator[tuple[int, int]]:
    """Give each mention's (start, end) in the cell of which `document.text` is the plain form.

    Flattening changes white space and punctuation, but keeps nearly all letters and digits, so those are counted.
    """
    if cell == document.text or not document.mentions:
        yield from ((mention.start, mention.end) for mention in document.mentions)
        return
    shown, places = _shown(cell)
    letters = [number for number, character in enumerate(shown) if character.isalnum()]
    theirs, ours = _letters(shown), _letters(document.text)
    openings = {tag.end(): tag.start() for tag in _TAG.finditer(cell) if not tag[1]}
    position = counted = shift = 0
    for mention in document.mentions:
        counted += len(_letters(document.text[position : mention.start]))
        position, name = mention.start, _letters(mention.text)
        keys = ours[counted : counted + len(name) + _CONTEXT_LETTERS], name
        shift = _nearest(theirs, keys, counted + shift) - counted
        ends = (min(max(counted + shift + step, 0), len(letters) - 1) for step in (0, max(len(name) - 1, 0)))
        first, last = (letters[end] if letters else 0 for end in ends)
        first, last = _with_punctuation(shown, first, last, mention.text)
        yield _with_whole_elements(cell, places[first][0], places[last][1], openings)


def _shown(cell: str) -> tuple[str, list[tuple[int, int]]]:
    """The characters that a reader would see, without white space, and where each is written."""
    characters, places = [], []
    for piece in _PIECE.finditer(cell):
        plain = _flat_piece(piece[0])
        for number, character in enumerate(plain, piece.start()):
            if not character.isspace():
                characters.append(character)
                places.append((number, number + 1) if plain == piece[0] else piece.span())
    return "".join(characters), places


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text)


def _nearest(text: str, keys: tuple[str, ...], guess: int) -> int:
    for key in keys:
        later = text.find(key, guess, guess + _FARTHEST_SHIFT)
        earlier = later if later == guess else text.rfind(key, max(guess - _FARTHEST_SHIFT, 0), guess + len(key))
        if found := [place for place in (later, earlier) if place >= 0]:
            return min(found, key=lambda place: abs(place - guess))
    return guess


def _with_punctuation(shown: str, first: int, last: int, name: str) -> tuple[int, int]:
    marks = re.split(r"[^\W_]", "".join(name.split()))
    for mark in reversed(marks[0]):
        first -= shown.endswith(mark, 0, first)
    for mark in marks[-1]:
        last += shown.startswith(mark, last + 1)
    return first, last


def _with_whole_elements(cell: str, start: int, end: int, openings: dict[int, int]) -> tuple[int, int]:
    depth = 0
    for tag in _TAG.finditer(cell, start, end):
        if not tag[1]:
            depth += 1
        elif depth:
            depth -= 1
        else:
            start = openings.get(start, start)
    while depth and (closing := _TAG.match(cell, end)) and closing[1]:
        depth, end = depth - 1, closing.end()
    return start, end
