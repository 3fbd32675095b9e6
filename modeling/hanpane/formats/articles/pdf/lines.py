"""The printed lines of a page, with their places, and with raised and lowered text marked."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from hanpane.formats.articles.scripts import lowered, raised

# PDFium puts U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_STRETCH = re.compile(r"[^\s\ufffe\x02](?:[^\r\n\ufffe\x02]*[^\s\ufffe\x02])?[\ufffe\x02]?")
_CHARACTERS = {
    **dict.fromkeys((*range(9), *range(14, 32), 0xFFFF), "\ufffd"),
    9: " ",
    **dict.fromkeys((2, 0xFFFE, 0xAD, 0x2010, 0x2011), "-"),
    **dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}
_ODD = re.compile(f"[{''.join(map(chr, _CHARACTERS))}\ud800-\udfff]")
# Inside a run of small letters, nothing is raised and no cell begins.
_EDGE = re.compile(r"[^a-z\s]|(?<![a-z])[a-z]|[a-z](?![a-z])")
# As shares of the height of the type.
_WORD_GAP, _PIECE_GAP, _RISE, _DROP, _ADVANCE = 0.14, 0.8, 0.15, 0.06, 0.6


@dataclass(slots=True)
class Run:
    """Text on one baseline. `y` grows upwards, and `size` is the height of the type."""

    text: str
    left: float
    right: float
    y: float
    size: float


# Its pieces, between which lie gaps as wide as those between cells or columns.
Line = list[Run]


def read_lines(text_page: Any) -> tuple[list[Line], list[str]]:
    """Return the level lines, in the order in which the file draws them, and the text that stands on its side."""
    page = _Page(text_page)
    groups: list[list[Run]] = []
    turned = []
    for match in _STRETCH.finditer(page.text):
        runs = list(page.runs(*match.span()))
        if not runs:
            turned.append(_cleaned(match[0]))
        for run in runs:
            last = groups[-1][-1] if groups else run
            size = max(run.size, last.size)
            # A superscript may follow a subscript, so the line's earlier runs count too.
            is_level = groups and any(abs(run.y - other.y) < 0.7 * size for other in groups[-1][-2:])
            if is_level and run.left > max(last.left, last.right - 2 * size) - 1:
                groups[-1].append(run)
            else:
                groups.append([run])
    return [_line(runs) if len(runs) > 1 else runs for runs in groups], turned


def _line(runs: list[Run]) -> Line:
    pieces = [[runs[0]]]
    for run in runs[1:]:
        last = pieces[-1][-1]
        if run.left - last.right > _PIECE_GAP * max(run.size, last.size):
            pieces.append([])
        pieces[-1].append(run)
    return [_piece(runs) if len(runs) > 1 else runs[0] for runs in pieces]


def _piece(runs: list[Run]) -> Run:
    # Scripts are smaller than their line's text, and a drop capital is larger.
    main = max(runs, key=lambda run: run.size * min(len(run.text), 8) ** 0.1)
    main = max(runs, key=lambda run: len(run.text)) if main.size > 2 * min(run.size for run in runs) else main
    texts = []
    right = runs[0].left
    for run in runs:
        if run.left - right > _WORD_GAP * main.size:
            texts.append(" ")
        rise = (run.y - main.y) / main.size
        if rise > _RISE:
            # TeX's fonts keep the prime where others have the zero, and some publishers' the plus for the thorn.
            is_prime = run.text in ("0", "00") and texts and re.search(r"(?<![\d.])\d\Z|\b[NOCS]\Z", texts[-1])
            texts.append("′" * len(run.text) if is_prime else raised(run.text.replace("þ", "+")))
        else:
            texts.append(lowered(run.text) if rise < -_DROP else run.text)
        right = max(right, run.right)
    return Run("".join(texts), runs[0].left, right, main.y, main.size)


def _cleaned(text: str) -> str:
    if not _ODD.search(text):
        return text
    return text.translate(_CHARACTERS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Page:
    """PDFium's characters. It is asked for places only where a line is not all of one piece, since each call costs."""

    def __init__(self, text_page: Any) -> None:
        self._handle = text_page.raw
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self.text = self._characters(0, text_page.count_chars())

    def _characters(self, start: int, count: int) -> str:
        """One for each index. PDFium's own text leaves out those that it cannot name."""
        if count <= 16:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(start, start + count))
            return "".join(chr(code) if 31 < code < 0x110000 or code in (2, 9, 10, 13) else "\ufffd" for code in codes)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = pdfium.FPDFText_GetText(self._handle, start, count, buffer)
        text = bytes(buffer)[: 2 * max(length - 1, 0)].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
        return self._characters(start, count // 2) + self._characters(start + count // 2, count - count // 2)

    def runs(self, start: int, end: int) -> Iterator[Run]:
        """Cut a stretch where its baseline changes or a wide gap opens. One that is not level gives nothing."""
        handle, x, y, text, origin = self._handle, self._x, self._y, self.text, pdfium.FPDFText_GetCharOrigin
        origin(handle, end - 1, x, y)
        end_x, end_y = x.value, y.value
        origin(handle, start, x, y)
        left, baseline = x.value, y.value
        if end - start > 3 and abs(end_y - baseline) > abs(end_x - left):
            return
        size = self._size(start)
        # TeX draws a table's row as one object, and then only its width gives the gaps away.
        if end_x - left > _ADVANCE * size * (end - start) or pdfium.FPDFText_CountRects(handle, start, end - start) > 1:
            last, last_x = start, left
            for edge in _EDGE.finditer(text, start + 1, end):
                index = edge.start()
                origin(handle, index, x, y)
                if abs(y.value - baseline) > 0.4 or x.value - last_x > size * (index - last + 1) * _ADVANCE:
                    yield self._run(start, index, left, baseline, size)
                    start, left, baseline, size = index, x.value, y.value, self._size(index)
                last, last_x = index, x.value
        yield self._run(start, end, left, baseline, size)

    def _size(self, index: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, self._box)
        return max(self._box.top - self._box.bottom, 1.0)

    def _run(self, start: int, end: int, left: float, baseline: float, size: float) -> Run:
        text = self.text[start:end].rstrip()
        # The first character may be a symbol from a taller font.
        size = min(size, self._size(start + len(text) - 1))
        return Run(_cleaned(text), left, max(self._box.right, left), baseline, size)
