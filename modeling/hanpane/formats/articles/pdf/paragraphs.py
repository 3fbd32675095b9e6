"""Lines joined into paragraphs, across columns, pages and the figures between them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from hanpane.formats.articles.pdf.lines import Line, Run
from hanpane.formats.articles.pdf.order import Page

_FINISHED = re.compile(r"[.:!?][)”’\"]?(?:\x03[^\x06]*\x06)?\Z")
_OPENING = re.compile(r"(?:\d[\d.]* )?[A-Z][a-z]*[ :]")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)?")
_LAST_WORD, _FIRST_WORD = re.compile(r"[A-Za-z]*(?=-\Z)"), re.compile(r"[a-z]*")
_PREFIX = re.compile(r".?|.*[A-Z]|(?i:tert|sec|cis|trans|ortho|meta|para|alpha|beta|gamma|delta|omega|non)")
_ADJECTIVE = re.compile(r"[a-z]{3,}(?:ed|ing|ent|ive|ble)|free|rich|poor|like|specific|resistant")
_FULL_LINE = 25
_CELL_GAP = 1.5


@dataclass(slots=True)
class Paragraph:
    """Each line comes with its page. A table's row is a paragraph of one line, with tabs."""

    lines: list[tuple[int, Run]] = field(default_factory=list)
    is_row: bool = False

    @property
    def size(self) -> float:
        return self.lines[len(self.lines) // 2][1].size


def paragraphs_of(pages: list[Page]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    # For each size of type, the last paragraph, if it stopped in mid-sentence.
    unfinished: dict[int, Paragraph] = {}
    for page in pages:
        for paragraph in _on_page(page):
            first, last = paragraph.lines[0][1], paragraph.lines[-1][1]
            is_prose = not paragraph.is_row and (len(first.text) > _FULL_LINE or _FINISHED.search(last.text))
            size = round(2 * paragraph.size)
            earlier = unfinished.pop(size, None) if is_prose else None
            if earlier and _carries_on(earlier.lines[-1], page.number, paragraph):
                earlier.lines += paragraph.lines
                paragraph = earlier
            else:
                paragraphs.append(paragraph)
            if is_prose and len(last.text) > _FULL_LINE and not _FINISHED.search(last.text):
                unfinished[size] = paragraph
        paragraphs += [Paragraph([(page.number, Run(text, 0, 0, 0, 0))]) for text in page.turned]
    return paragraphs


def _carries_on(end: tuple[int, Run], page: int, paragraph: Paragraph) -> bool:
    last_page, last = end
    first = paragraph.lines[0][1]
    width = last.right - last.left
    # A capital carries a sentence on only in a column like the last, unlike the body after a list of authors.
    is_alike = abs(first.right - first.left - width) < 0.03 * width
    if _OPENING.match(first.text) and not (is_alike or (len(paragraph.lines) == 1 and _FINISHED.search(first.text))):
        return False
    is_elsewhere = page > last_page or first.y > last.y or not first.text[0].isupper()
    return (
        page - last_page <= 2
        and is_elsewhere
        and not re.match(r"(?:Fig(?:ure|\.)|Table|Scheme) \d+ ?[.|:] ", first.text)
    )


def _on_page(page: Page) -> Iterator[Paragraph]:
    ends = Counter(round(line[0].right) for line in page.lines if len(line) == 1 and len(line[0].text) > _FULL_LINE)
    margins = {end + slack for end, count in ends.items() if count > 2 for slack in (-1, 0, 1)}
    runs = [_joined(line, margins) for line in page.lines]
    steps = Counter(
        round(above.y - below.y) for above, below in pairwise(runs) if 0 < above.y - below.y < 2.6 * above.size
    )
    leading = steps.most_common(1)[0][0] if steps else 0
    paragraph = Paragraph()
    right = 0.0
    for run in runs:
        is_row = "\t" in run.text
        if paragraph.lines and (
            is_row or paragraph.is_row or not _follows(paragraph.lines[-1][1], run, leading, right)
        ):
            yield paragraph
            paragraph, right = Paragraph(), 0.0
        paragraph.lines.append((page.number, run))
        paragraph.is_row, right = is_row, max(right, run.right)
    if paragraph.lines:
        yield paragraph


def _joined(line: Line, margins: set[int]) -> Run:
    if len(line) == 1:
        return line[0]
    gaps = [(run.left - before.right) / run.size for before, run in pairwise(line)]
    # A justified line of few words is loose, but its gaps are all alike, and it ends at the margin.
    is_loose = max(gaps) < 1.1 * min(gaps) and round(line[-1].right) in margins
    text = "".join(
        ("\t" if gap > _CELL_GAP and not is_loose else " ") + run.text for gap, run in zip(gaps, line[1:], strict=True)
    )
    main = max(line, key=lambda run: len(run.text))
    return Run(line[0].text + text, line[0].left, line[-1].right, main.y, main.size)


def _follows(above: Run, run: Run, leading: float, right: float) -> bool:
    if not 0 < above.y - run.y < max(1.2 * leading, 1.4 * run.size) or run.left > above.right or run.right < above.left:
        return False
    if above.text[-1] == "-":
        return True
    if abs(above.size - run.size) > 0.15 * run.size and not run.text[0].islower():
        return False
    if run.left > above.left + 0.7 * run.size and _FINISHED.search(above.text):
        return False
    # Had there been room for the next word, the line would not have ended.
    word = len(run.text.partition(" ")[0]) + 3
    room = max(right, run.right) - above.right
    return room < 0.6 * word * run.size or (run.text[0].islower() and not _FINISHED.search(above.text))


class Mender:
    """Rejoins what a line end broke: "dinitro-|phenol" loses its hyphen, "2,4-|dinitro" and "nickel-|based" do not."""

    def __init__(self, text: str) -> None:
        self._words = set(_WORD.findall(re.sub(r"-\n", "0", text.lower()))) if "-\n" in text else set()
        self._whole_words = set(re.sub(r"-\n", "", text.lower()).split()) if self._words else set()

    def before(self, line: str, following: str) -> str:
        """Return the line as it must end for the next to be added to it."""
        if line[-1] not in "-–/([" or line[-2:-1] == " ":
            # A list of locants may break after any of its commas.
            return (
                line
                if re.search(r"[-(\[,]\d\d?[′']?,\Z", line[-6:]) and re.match(r"\d\d?[a-z′']?[,-]\S", following)
                else line + " "
            )
        last, first = _LAST_WORD.search(line[-40:]), _FIRST_WORD.match(following)
        if not (last and first and first[0]):
            return line
        if first[0] in ("and", "or") and following.startswith(f"{first[0]} "):
            return line + " "
        start, end = last[0].lower(), first[0]
        if _PREFIX.fullmatch(last[0]):
            return line[:-1] if start + end in self._words and len(start) > 3 else line
        if start + end in self._words:
            return line[:-1]
        is_compound = len(start) > 3 and start in self._whole_words and _ADJECTIVE.fullmatch(end)
        return line if is_compound or f"{start}-{end}" in self._words else line[:-1]
