"""Telling the names in one cell of a list apart, although names hold commas and semicolons of their own."""

import re

_ANY_MARK = re.compile(r"[;\n\[]")
# Not the semicolon between two sets of locants ("1,2;5,6-di-O-"), nor one in brackets.
_SEPARATOR = re.compile(r"\n|;(?!(?<=\d;)\d+'*,\d)(?![^()\[\]]{0,40}[)\]])")
# How Python and JSON write a list of strings.
_QUOTED = r"""'([^']*)'|"([^"]*)\""""
_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})\s*(?:,\s*)?)*\]")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PREFIX = r"(?:cis|trans|alpha|beta|gamma|delta|epsilon|omega|endo|exo|syn|anti)\b"
# After a comma, a locant goes on with the same name: "N,N'-", "2, 4-D", "cis,trans-".
_COMMA = re.compile(rf" / |,(?! ?{_PREFIX})(?: (?!(?<=\d, )\d+[,-])|(?=[^\W\d]{{2}}|[A-Z]-?\d\d))")
# The end of an index name: "phenol, 2,4-dichloro-", "acetic acid, methyl ester".
_INVERTED = re.compile(r"(?:-|\b(?:ester|salt|ion|isomer|anhydrous)|hydrate|hydro(?:chlor|brom)ide)(?: ?\([^()]*\))?$")


def split_names(cell: str) -> list[str]:
    """Split a cell that has no bars: at semicolons and line breaks, or as a written-out list."""
    if not _ANY_MARK.search(cell):
        return [cell]
    if cell[0] == "[" and _LIST.fullmatch(cell):
        return [single or double for single, double in re.findall(_QUOTED, cell)] + [""]
    return _SEPARATOR.split(cell)


def may_be_several(name: str) -> bool:
    """Whether commas or slashes seem to part several names."""
    if "," not in name and "/" not in name:
        return False
    return bool(_COMMA.search(_BRACKETED.sub("()", name))) and not _INVERTED.search(name.lower())
