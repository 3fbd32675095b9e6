"""A view for people at a terminal: the text with its mentions marked, and a list of them."""

import os
import re
import sys
from collections.abc import Iterable
from typing import IO

from hanpane.documents import Document, Mention
from hanpane.formats.context import Palette, marked_pieces, on_one_line

# Control characters, and the marks that reorder text, could rewrite what the terminal shows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = (34, 32, 35, 33, 36, 31, 94, 92)
_MAX_COLUMN = 40


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    coloured = out.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    palette = Palette() if coloured else None
    encoding = sys.stdout.encoding if out.isatty() else "utf-8"
    for count, document in enumerate(documents):
        out.write((("\n" if count else "") + _view(document, palette)).encode(encoding, "replace"))


def _view(document: Document, palette: Palette | None) -> str:
    def marked(text: str, mention: Mention | None) -> str:
        if not mention:
            return text
        return f"⟦{text}⟧" if palette is None else _styled(text, palette[mention.type])

    total = len(document.mentions)
    heading = f"{_harmless(on_one_line(document.id))}: {total or 'no'} mention{'' if total == 1 else 's'}"
    lines = [heading if palette is None else f"\x1b[1m{heading}\x1b[0m"]
    lines.append("".join(marked(_harmless(text), mention) for text, mention in marked_pieces(document)).rstrip("\n"))
    rows = [[_harmless(on_one_line(cell)) for cell in _row(mention)] for mention in document.mentions]
    widths = [min(_MAX_COLUMN, max(map(len, column))) for column in zip(*rows, strict=True)]
    if rows:
        lines.append("")
    for row, mention in zip(rows, document.mentions, strict=True):
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        if palette is not None:
            cells[1] = _styled(cells[1], palette[mention.type])
        lines.append("  " + "  ".join(filter(None, cells)).rstrip())
    return "\n".join(lines) + "\n"


def _row(mention: Mention) -> tuple[str, ...]:
    score = "" if mention.score is None else f"{mention.score:.2f}"
    ids = " ".join(mention.ids or ())
    return f"{mention.start}-{mention.end}", mention.text, mention.type, score, mention.name or "", ids


def _styled(text: str, colour: int) -> str:
    return f"\x1b[1;{_COLOURS[colour]}m{text}\x1b[0m"


def _harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n"))
