"""The report: a table of compounds beside the highlighted texts, where a curator reviews and corrects them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from os.path import commonprefix
from typing import IO, NamedTuple

from markupsafe import Markup

from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.formats.context import UNTYPED, Palette
from hanpane.formats.report.rendering import MAX_ROWS, render
from hanpane.formats.report.tally import Tally
from hanpane.formats.report.text import MarkedText

# Near these, a page takes a browser several seconds to open.
LIMITS = {"documents": 20_000, "characters": 25_000_000, "mentions": 200_000, "compounds": MAX_ROWS}


class _Article(NamedTuple):
    id: str
    file: str
    title: str | None
    details: dict[str, str]
    mentions: int
    text: Markup


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    tally, palette, digest = Tally(), Palette(), sha256()
    articles, characters = [], 0
    for document in documents:
        first_number = len(tally.occurrences)
        tally.add(document)
        characters += len(document.text)
        _check_size(tally, characters)
        digest.update(document.text.encode(errors="replace"))
        articles.append(_article(document, MarkedText(document, first_number, palette).html()))
    render(
        "report.html",
        ["table.js", "finding.js", "review.js", "corrections.js"],
        out,
        rows=tally.rows(),
        articles=list(zip(_sources(articles), articles, strict=True)),
        mentions=tally.occurrences,
        types=Counter(occurrence.type for occurrence in tally.occurrences).most_common(),
        colours={type or UNTYPED: colour for type, colour in palette.items()},
        # The browser files corrections under this, so they outlast a renamed page and a second run on the same texts.
        corpus=digest.hexdigest()[:32],
    )


def _check_size(tally: Tally, characters: int) -> None:
    sizes = (tally.documents, characters, len(tally.occurrences), len(tally.groups))
    for (unit, limit), size in zip(LIMITS.items(), sizes, strict=True):
        if size > limit:
            raise HanpaneError(
                f"this is too much for one page, which holds up to {limit:,} {unit} (passed at document "
                f"{tally.documents:,}). Review a part of it at a time; or write all of it with -o tagged.parquet, and "
                "use `hanpane compounds tagged.parquet -o compounds.xlsx` and `hanpane search tagged.parquet NAME`"
            )


def _article(document: Document, text: Markup) -> _Article:
    details = {name: value for name, value in document.metadata.items() if value}
    file, title = details.pop("file", ""), details.pop("title", None)
    if title and " ".join(document.text[: 2 * len(title)].split()).startswith(" ".join(title.split())):
        title = None  # The text shows it.
    return _Article(document.id, file, title, details, len(document.mentions), text)


def _sources(articles: list[_Article]) -> Iterator[str]:
    """Each document's file and id. The folders that all files share tell a reader nothing, and may be private."""
    shared = commonprefix([article.file for article in articles if article.file])  # noqa: RUF071 (cut back below)
    folder = shared[: max(map(shared.rfind, "/\\")) + 1]
    for article in articles:
        file, id = article.file.removeprefix(folder), article.id.removeprefix(folder)
        yield id if file in id else file if file.endswith((f"/{id}", f"\\{id}")) else f"{file} · {id}"
