"""Which lines of a page are its text, and in what order they are read."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from hanpane.formats.articles.pdf.lines import Line, Run

# As shares of the page.
_MARGIN, _COLUMN = 0.12, 0.2
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?S?\d{1,5}(?: ?(?:of|/) ?\d+)?\W*")


@dataclass(slots=True)
class Page:
    number: int
    left: float
    bottom: float
    right: float
    top: float
    lines: list[Line]
    turned: list[str]
    is_picture: bool = False


def drop_running_heads(pages: list[Page]) -> None:
    """They stand in the margin, outside all other lines, and recur at the same height but for their numbers."""
    found = [{id(line): _words(line) for line in _marginal(page)} for page in pages]
    counts = Counter(key for page in found for key in set(page.values()))
    for page, keys in zip(pages, found, strict=True):
        page.lines = [
            line
            for line in page.lines
            if id(line) not in keys
            or not (counts[keys[id(line)]] > max(1, min(len(pages) // 4, 3)) or _is_page_number(line))
        ]


def _marginal(page: Page) -> list[Line]:
    """Those outermost lines that a gap sets apart from the rest."""
    margin = _MARGIN * (page.top - page.bottom)
    from_top = sorted(page.lines, key=lambda line: -line[0].y)
    marginal = []
    for lines, edge in ((from_top, page.top), (from_top[::-1], page.bottom)):
        count = 0
        for index, (line, inner) in enumerate(zip(lines, [*lines[1:12], None], strict=False), 1):
            if abs(line[0].y - edge) > margin:
                break
            if inner is None or abs(line[0].y - inner[0].y) > 1.6 * min(line[0].size, inner[0].size):
                count = index
        marginal += lines[:count]
    return marginal


def _words(line: Line) -> tuple[object, ...]:
    return round(line[0].y / 4), *sorted(re.findall(r"[^\W\d]+", " ".join(run.text for run in line)))


def _is_page_number(line: Line) -> bool:
    return len(line) == 1 and bool(_PAGE_NUMBER.fullmatch(line[0].text))


def drop_line_numbers(page: Page) -> None:
    """Patents number every fifth line, between the columns or in the margin, and manuscripts every line."""
    stacks: dict[int, list[Run]] = defaultdict(list)
    for run in (run for line in page.lines for run in line if len(run.text) < 5 and run.text.isdecimal()):
        stacks[next((x for x in stacks if abs(x - run.right) < 8), round(run.right))].append(run)
    dropped = set()
    for stack in (stack for stack in stacks.values() if len(stack) > 3):
        stack.sort(key=lambda run: -run.y)
        steps = {int(below.text) - int(above.text) for above, below in pairwise(stack)}
        is_spread = all(above.y - below.y > 3 * above.size for above, below in pairwise(stack))
        is_outside = all(line[-1].right <= stack[-1].right + 8 or line[-1].left > stack[0].right for line in page.lines)
        if (steps == {5} and is_spread) or (steps == {1} and is_outside and 3 * len(stack) > len(page.lines)):
            dropped |= set(map(id, stack))
    if dropped:
        page.lines = [kept for line in page.lines if (kept := [run for run in line if id(run) not in dropped])]


def in_reading_order(page: Page) -> list[Line]:
    """Most files draw their text in reading order, around figures too. Only the others are sorted, by column."""
    wide = [run for line in page.lines for run in line if _is_wide(run, page)]
    if not (gutters := _gutters(wide, page)):
        return page.lines
    lines = [part for line in page.lines for part in _split(line, gutters, page)]

    def column(line: Line) -> int | None:
        first, last = bisect(gutters, line[0].left), bisect(gutters, line[-1].right)
        return first if first == last else None

    size = Counter(round(run.size) for run in wide).most_common(1)[0][0]
    body = [
        line for line in lines if _is_wide(line[0], page) and round(line[0].size) == size and column(line) is not None
    ]
    if not any((column(b) or 0) < (column(a) or 0) and b[0].y > a[0].y - 1.6 * size for a, b in pairwise(body)):
        return lines
    # A line that runs across the columns ends those above it.
    across = sorted(-line[0].y for line in lines if column(line) is None)
    return sorted(
        lines,
        key=lambda line: (
            bisect(across, -line[0].y),
            -1 if (c := column(line)) is None else c,
            -round(line[0].y),
            line[0].left,
        ),
    )


def _is_wide(run: Run, page: Page) -> bool:
    return run.right - run.left > _COLUMN * (page.right - page.left)


def _gutters(wide: list[Run], page: Page) -> list[float]:
    """Where several wide lines begin, to the right of where others end, and few at that height run across."""
    starting: dict[int, list[float]] = defaultdict(list)
    for run in wide:
        starting[round(run.left / 3) * 3 - 3].append(run.y)
    gutters: list[float] = []
    for x, heights in sorted(item for item in starting.items() if len(item[1]) > 1):
        low, high, previous = min(heights), max(heights), gutters[-1] if gutters else page.left
        ending = sum(previous < run.left and run.right < x for run in wide)
        if ending > 1 and sum(run.left < x < run.right and low <= run.y <= high for run in wide) < len(heights):
            gutters.append(x)
    return gutters


def _split(line: Line, gutters: list[float], page: Page) -> list[Line]:
    parts = [[line[0]]]
    for before, run in pairwise(line):
        if bisect(gutters, before.right) < bisect(gutters, run.left) and (
            _is_wide(before, page) or _is_wide(run, page)
        ):
            parts.append([])
        parts[-1].append(run)
    return parts
