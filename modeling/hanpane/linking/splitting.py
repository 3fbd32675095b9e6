"""Parting a span in which the tagger has run several names together."""

import re
from dataclasses import replace
from itertools import pairwise

from hanpane.documents import Mention
from hanpane.linking.fragments import sure_continuation
from hanpane.linking.linker import Linker
from hanpane.linking.settings import is_at_the_bench

_BREAK = re.compile(r"\s*[\n\t]\s*")
_CAPITAL = re.compile(r"[^a-z]*[A-Z][a-z]{2}")
_IN_LIST = re.compile(r"; (?![^(]*\))|(?<=-),? and (?=(?:[\d,]+-)?[A-Z][a-z])")
_SOLVENTS = re.compile(
    r"(?:[A-Z][a-z]?\d?){2,}|(?:\w+yl )?(?:\w+ane|\w+anol|ether|(?<=yl )acetate)|acet(?:one|onitrile|ic acid)"
    r"|water|toluene|benzene|chloroform|methylene chloride|tetrahydrofuran"
)
_IN_MIXTURE = re.compile(r"(?<=[A-Za-z\d]{2})(?<!yl) ?[-–—/:] ?(?=[A-Za-z])")


def may_be_several(name: str) -> bool:
    return bool(_IN_LIST.search(name)) or (len(name) < 40 and bool(_IN_MIXTURE.search(name)))


def split_names(mention: Mention, text: str, linker: Linker) -> list[Mention]:
    """Part an unknown name at a list's semicolons, or into the two solvents of "ethanol-ether"."""
    if mention.evidence == "dictionary":
        return [mention]
    if gaps := [gap.span() for gap in _IN_LIST.finditer(text, mention.start, mention.end)]:
        pieces = _pieces(mention, text, _between(mention, gaps))
        return pieces if any(linker.lookup(piece.text) for piece in pieces) else [mention]
    gaps = [gap.span() for gap in _IN_MIXTURE.finditer(text, mention.start, mention.end)]
    if not gaps or not is_at_the_bench(text, mention.start):
        return [mention]
    pieces = _pieces(mention, text, _between(mention, gaps))
    # The halves of a misspelt or ambiguous name, such as "pyridine-carboxamide", are not in use by themselves.
    is_mixture = all(_SOLVENTS.fullmatch(piece.text) and linker.lookup(piece.text) for piece in pieces)
    return pieces if is_mixture else [mention]


def split_lines(mention: Mention, text: str, linker: Linker) -> list[Mention]:
    """Part the names of a list or a table's row. A name that is only wrapped stays whole."""
    breaks = [gap.span() for gap in _BREAK.finditer(text, mention.start, mention.end)]
    if not breaks or mention.evidence == "dictionary":
        return [mention]
    spans = _between(mention, breaks)
    lines = [text[start:end] for start, end in spans]
    whole = linker.lookup(mention.text)
    # Two lines of a list can spell one name, "sodium" and "chloride", but a wrapped name does not fill its lines.
    is_list = text[mention.start - 1 : mention.start] in "\n" and (
        text[mention.end : mention.end + 1] in "\r\n" or not whole or whole.evidence == "parent"
    )
    # OPSIN reads a title and the "Sodium borohydride" that opens its paragraph as one salt.
    is_listed = whole and whole.evidence == "name"
    cuts = [0]
    for number, (line, following) in enumerate(pairwise(lines), 1):
        gap = text[slice(*breaks[number - 1])]
        is_name = not line.endswith((*"-‐‑–,", "yl")) and linker.lookup(line)
        is_apart = is_name and (is_list or (not whole and linker.lookup(following)))
        goes_on = following[:1].islower() and sure_continuation(f"{line} {following}", len(line), line[1:])
        opens_name = (
            not is_listed and _CAPITAL.match(following) and line[-1] not in "-‐‑–,(" and linker.lookup(following)
        )
        is_apart = (is_apart and not goes_on) or opens_name
        if "\t" in gap or gap.count("\n") > 1 or is_apart:
            cuts.append(number)
    return _pieces(mention, text, [(spans[one][0], spans[next - 1][1]) for one, next in pairwise([*cuts, len(lines)])])


def _between(mention: Mention, gaps: list[tuple[int, int]]) -> list[tuple[int, int]]:
    edges = [mention.start, *(edge for gap in gaps for edge in gap), mention.end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _pieces(mention: Mention, text: str, spans: list[tuple[int, int]]) -> list[Mention]:
    return [replace(mention, start=start, end=end, text=text[start:end]) for start, end in spans if start < end]
