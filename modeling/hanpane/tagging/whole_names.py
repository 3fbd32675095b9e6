"""Giving a name the words beside it that change which compound it is, where the network left them out."""

import re

from hanpane.documents import Document, Mention

_RACEMIC = ("racemic ", "Racemic ")
_STEREO_MARK = re.compile(r"[(,] ?\d{0,2}[a-z]?['′]?(?:[RS]|RS|SR)[,)]")
_SALT = re.compile(r"(?:mono|di|tri)?hydro(?:chlor|brom|iod)ide(?: salt)?")
# After a comma, the same word may be the next in a list of salts: "acetate, hydrochloride or sulfate".
_BASE = re.compile(r".{12,}(?:[^t]e|l)(?<!chloride)(?<!bromide)(?<!iodide)")


def complete_names(document: Document) -> Document:
    text = document.text
    whole: list[Mention] = []
    for mention in document.mentions:
        last = whole[-1] if whole else None
        if last and _SALT.fullmatch(mention.text) and _is_its_base(text, last, mention.start):
            last.end, last.text = mention.end, text[last.start : mention.end]
            continue
        if text.endswith(_RACEMIC, last.end if last else 0, mention.start) and _STEREO_MARK.search(mention.text):
            mention.start -= len(_RACEMIC[0])
            mention.text = text[mention.start : mention.end]
        whole.append(mention)
    document.mentions = whole
    return document


def _is_its_base(text: str, name: Mention, salt_start: int) -> bool:
    return text[name.end : salt_start] in (", ", ".", "·") and bool(_BASE.fullmatch(name.text))
