"""One self-contained HTML page: a legend, a sortable table of compounds, and the highlighted texts."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import IO

from hanpane.documents import Document, Mention
from hanpane.formats.context import UNTYPED, Palette, marked_pieces
from hanpane.formats.report.template import FOOT, HEAD

# source: (pattern of the rest of its identifiers, address before that rest)
_LINKS = {
    "MESH": (r"[CD][0-9]+", "https://meshb.nlm.nih.gov/record/ui?ui="),
    "CID": (r"[0-9]+", "https://pubchem.ncbi.nlm.nih.gov/compound/"),
    "CHEBI": (r"[0-9]+", "https://www.ebi.ac.uk/chebi/searchId.do?chebiId=CHEBI:"),
}
_SPELLINGS_SHOWN = 8


@dataclass(slots=True)
class _Compound:
    number: int
    first: Mention
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    last_document: int = 0


class _Tally:
    def __init__(self) -> None:
        self.compounds: dict[tuple[str, ...] | str, _Compound] = {}
        self.documents = 0
        self.palette = Palette()

    def compound_of(self, mention: Mention) -> _Compound:
        spelling = " ".join(mention.text.split())
        # A capital that only starts a sentence makes no other compound, but "Co" is not "CO".
        folded = spelling.lower() if len(spelling) > 4 and spelling[1:].islower() else spelling
        key = tuple(mention.ids) if mention.ids else folded
        if key not in self.compounds:
            self.compounds[key] = _Compound(len(self.compounds), mention)
        return self.compounds[key]

    def add(self, document: Document) -> None:
        self.documents += 1
        for mention in document.mentions:
            compound = self.compound_of(mention)
            compound.spellings[" ".join(mention.text.split())] += 1
            compound.types[mention.type] += 1
            compound.documents += compound.last_document != self.documents
            compound.last_document = self.documents


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    tally = _Tally()
    # The table comes first on the page, but is known last, so the texts wait on disk.
    with tempfile.TemporaryFile() as texts:
        for document in documents:
            tally.add(document)
            texts.write(_article(document, tally).encode())
        out.write((HEAD + _summary(tally) + _table(tally) + "<h2>Documents</h2>\n").encode())
        texts.seek(0)
        shutil.copyfileobj(texts, out)
    out.write(FOOT.encode())


def _article(document: Document, tally: _Tally) -> str:
    pieces = [_mark(text, mention, tally) if mention else escape(text) for text, mention in marked_pieces(document)]
    heading = f"{escape(document.id)} <small>{_counted(len(document.mentions), 'mention')}</small>"
    return f"<article><h3>{heading}</h3><p>{''.join(pieces)}</p></article>\n"


def _mark(text: str, mention: Mention, tally: _Tally) -> str:
    score = None if mention.score is None else f"confidence {mention.score:.2f}"
    details = escape(" · ".join(filter(None, (mention.type, score, mention.name, *(mention.ids or ())))))
    colour, compound = tally.palette[mention.type], tally.compound_of(mention)
    return f'<mark class="c{colour}" data-compound="{compound.number}" title="{details}">{escape(text)}</mark>'


def _summary(tally: _Tally) -> str:
    types: Counter[str] = Counter()
    for compound in tally.compounds.values():
        types.update(compound.types)
    legend = "".join(f"<li>{_chip(kind, tally.palette)} {count:,}</li>" for kind, count in types.most_common())
    counts = (
        f"{_counted(types.total(), 'mention')} of {_counted(len(tally.compounds), 'compound')} "
        f"in {_counted(tally.documents, 'document')}"
    )
    return f'<h1>Chemical names</h1><p class="note">{counts}</p><ul class="legend" aria-label="Legend">{legend}</ul>\n'


def _table(tally: _Tally) -> str:
    compounds = sorted(tally.compounds.values(), key=lambda compound: -compound.spellings.total())
    if not compounds:
        return ""
    linked = any(compound.first.ids for compound in compounds)
    headings = ["Compound", "Written as", "Class", "Mentions", "Documents", *["Identifiers", "InChIKey"] * linked]
    marks = {"Mentions": ' class="number" aria-sort="descending"', "Documents": ' class="number"'}
    header = "".join(f'<th scope="col"{marks.get(name, "")}><button>{name}</button></th>' for name in headings)
    rows = "".join(_row(compound, linked, tally.palette) for compound in compounds)
    return (
        '<h2>Compounds</h2><p class="note">Click a heading to sort, or a compound to see only its documents.</p>'
        f'<div class="scroll"><table><thead><tr>{header}</tr></thead><tbody>\n{rows}</tbody></table></div>\n'
    )


def _row(compound: _Compound, linked: bool, palette: Palette) -> str:
    spellings = [spelling for spelling, _ in compound.spellings.most_common()]
    more = f"; {len(spellings) - _SPELLINGS_SHOWN} more" if len(spellings) > _SPELLINGS_SHOWN else ""
    name = escape(compound.first.name or spellings[0])
    cells = [
        f'<td><button data-compound="{compound.number}" aria-pressed="false">{name}</button></td>',
        f"<td>{escape('; '.join(spellings[:_SPELLINGS_SHOWN]))}{more}</td>",
        f"<td>{_chip(compound.types.most_common(1)[0][0], palette)}</td>",
        f'<td class="number">{compound.spellings.total()}</td>',
        f'<td class="number">{compound.documents}</td>',
    ]
    if linked:
        cells.append(f'<td class="ids">{" ".join(map(_link, compound.first.ids or ()))}</td>')
        cells.append(f'<td class="key">{escape(compound.first.inchikey or "")}</td>')
    return f"<tr>{''.join(cells)}</tr>\n"


def _link(identifier: str) -> str:
    source, _, rest = identifier.partition(":")
    if source in _LINKS and re.fullmatch(_LINKS[source][0], rest):
        return f'<a href="{_LINKS[source][1]}{rest}" target="_blank" rel="noreferrer">{identifier}</a>'
    return escape(identifier)


def _chip(kind: str, palette: Palette) -> str:
    return f'<span class="chip c{palette[kind]}">{escape(kind or UNTYPED)}</span>'


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
