"""Undoing what typesetting did to a systematic name. The spelling is never changed."""

import re
from collections.abc import Iterator

from hanpane.linking.keys import plain

_MARKS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" (?=[-,')\]}])|(?<=[-(\[{]) |(?<=[\d'],) (?=[\dl]|N\b)|(?<=\d) (?=H\b|[RSEZ][,)]|\(\d+a?H)", ""),
        (r"(?<=[a-z]o) (?=\[)|(?<=[)\]}]) (?=[(\[{])", ""),
        (r"(?<![\d.\[])(\d\d?'?)[. ](?=\d\d?'?[-,])", r"\1,"),
        (r"(?<=\[\d)\.(?=\d-[a-z]\])", ","),
        (r"(?<![A-Za-z])N(?=[(\[]\d)", "N-"),
        (r"(?<=[a-z])([, ]+)(\([\dEZRS,]+\))-(?=,|$)", r", \2-"),
        (r"(?<=[a-z])[ .·-]+2 ?TFA", " di-TFA"),
        (r"[ .·-]+(?:(bis|tris|di)[ -]?)?TFA(?: salt)?$", r" \1trifluoroacetate"),
        # OPSIN does not know these descriptors of a ring with a plane of symmetry.
        (r"\(1r, ?[34]r\)", "trans"),
        (r"\(1s, ?[34]s\)", "cis"),
        (r"(?<![A-Za-z])l(?=[-,]|[HRSEZ]\b|[\])])", "1"),
        (r"(?<=[-\[])alpha(?=\])", "a"),
        (r"\s?[.·]\s?(?:1\s?)?HCl$", " hydrochloride"),
        (r"\s?[.·]\s?2\s?HCl$", " dihydrochloride"),
        (r"(?<=[a-z]{2}e)(?=(?:di)?hydro(?:chloride|bromide)$)", " "),
    )
]
_BROKEN_WORD = re.compile(r"(?<=[a-z]{2})-(?=[a-z])|(?:(?<=f[ifl])|(?<=[a-z]f[fl][il])) (?=[a-z])")
# The space after an ester's alkyl, or before a word such as "acid", belongs to the name.
_STRAY_SPACE = re.compile(r"(?<![a-z]yl) (?!acid|ester|ether|salt|\w*hydr(?:ate|ochloride)\b)|(?<=yl) (?=[^(]*\))")
# A phrase of plain words is not joined up, unless a line or a ligature broke it.
_MAY_BE_BROKEN = re.compile(r"\d[-,]|[(\[]|- |f[ifl] ")
_MOST_SPACES = 3


def repairs(name: str) -> Iterator[str]:
    """Give mended forms of a name, each with more changes than the last."""
    tried = {" ".join(name.split())}
    for form in _forms(plain(name)):
        if form not in tried:
            tried.add(form)
            yield form


def _forms(name: str) -> Iterator[str]:
    yield name
    for pattern, replacement in _MARKS:
        name = pattern.sub(replacement, name)
    yield name
    if not _MAY_BE_BROKEN.search(name):
        return
    # One at a time, since most of a name's hyphens and spaces are its own.
    spaces = [space.start() for space in _STRAY_SPACE.finditer(name)]
    for position in spaces[:_MOST_SPACES]:
        yield name[:position] + name[position + 1 :]
    yield _BROKEN_WORD.sub("", name)
    yield _STRAY_SPACE.sub("", _BROKEN_WORD.sub("", name))
