"""The text layer of a PDF as one document, with a section for each page."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import pypdfium2

from hanpane.documents import Block, Document, Section
from hanpane.formats.articles.pdf.lines import read_lines
from hanpane.formats.articles.pdf.order import Page, drop_line_numbers, drop_running_heads, in_reading_order
from hanpane.formats.articles.pdf.paragraphs import Mender, Paragraph, paragraphs_of
from hanpane.formats.articles.scripts import CONTROL, settle
from hanpane.formats.building import REFERENCES_HEADING, find_doi
from hanpane.formats.sources.source import Malformed, Source, Unsupported, check_size

_TAIL_BYTES = 4096
# A scanned page may still have a library's stamp, or a running head, as text.
_STAMP = 200
_HEADING_SIZE, _MAX_HEADING = 1.15, 300
_AFTER_REFERENCES = re.compile(
    r"(?i)\W*(?:(?:online |materials and )?methods|experimental|acknowledge?ments?|appendix|supplementary "
    r"|supporting |figure legends|chapter \d|(?:table|fig(?:ure|\.)|scheme) S?\d)"
)
logger = logging.getLogger("hanpane")


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        # PDFium would repair a cut-off file, and give only some of its pages.
        file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
        if b"%%EOF" not in file.read():
            raise Malformed("this is not a whole PDF: it has no end mark, and may be cut off")
        file.seek(0)
        try:
            with pypdfium2.PdfDocument(file) as pdf:
                pages, stated = list(_pages(pdf, source)), pdf.get_metadata_dict()
        except (pypdfium2.PdfiumError, UnicodeError) as error:
            raise Malformed(f"the PDF cannot be read: {error}") from None
    source.number = None
    if all(page.is_picture or not (page.lines or page.turned) for page in pages):
        raise Unsupported("a PDF without text cannot be read; if it is a scan, run OCR on it first")
    if pictures := ", ".join(str(page.number) for page in pages if page.is_picture):
        logger.warning("%s, page %s: a picture without text; if it is a scan, run OCR on it", source.label, pictures)
    doi = find_doi(stated.get("Subject", "")) or _printed_doi(pages[0])
    drop_running_heads(pages)
    for page in pages:
        drop_line_numbers(page)
        page.lines = in_reading_order(page)
    document = _document(source.name, paragraphs_of(pages))
    _add_title(document, stated.get("Title", ""))
    if doi:
        document.metadata["doi"] = doi
    yield document


def _pages(pdf: Any, source: Source) -> Iterator[Page]:
    size = 0
    for index in range(len(pdf)):
        source.unit, source.number = "page", index + 1
        page = pdf[index]
        text = page.get_textpage()
        check_size(size := size + text.count_chars())
        left, bottom, right, top = page.get_bbox()
        is_picture = text.count_chars() < _STAMP and _is_picture(
            page, (right - left) * (top - bottom), text.count_chars()
        )
        yield Page(index + 1, left, bottom, right, top, *read_lines(text), is_picture)
        page.close()


def _printed_doi(page: Page) -> str:
    """Of several, some are those of cited works."""
    found = {find_doi(CONTROL.split(run.text)[0]) for line in page.lines for run in line if "10." in run.text} - {""}
    return found.pop() if len(found) == 1 else ""


def _is_picture(page: Any, area: float, characters: int) -> bool:
    """Whether images cover most of it or, without any text, whether anything is drawn, as outlined letters are."""
    if not characters:
        return next(page.get_objects(), None) is not None
    boxes = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > 0.6 * area


def _document(name: str, paragraphs: list[Paragraph]) -> Document:
    mender = Mender("\n".join(run.text for paragraph in paragraphs for _, run in paragraph.lines))
    sizes = Counter(round(run.size, 1) for paragraph in paragraphs for _, run in paragraph.lines if len(run.text) > 30)
    body_size = max((size for size, count in sizes.items() if 5 * count >= sizes.total()), default=1e9)
    document = Document(name, "")
    texts: list[str] = []
    end = 0
    part = None
    for paragraph in paragraphs:
        lines = [mender.before(run.text, below.text) for (_, run), (_, below) in pairwise(paragraph.lines)]
        lines.append(paragraph.lines[-1][1].text + "\n")
        start = end
        # What follows the references cannot always be told from them, so they are named and not left out.
        if REFERENCES_HEADING.fullmatch(paragraph.lines[0][1].text.strip("■ ")):
            part = "references"
        elif part and _AFTER_REFERENCES.match(lines[0]):
            part = None
        for page, group in groupby(zip(paragraph.lines, lines, strict=True), key=lambda pair: pair[0][0]):
            texts.append(settle("".join(line for _, line in group)))
            if not document.sections or (document.sections[-1].name, document.sections[-1].page) != (part, page):
                document.sections.append(Section(end, end, part, page))
            end += len(texts[-1])
            document.sections[-1].end = end - texts[-1].endswith("\n")
        last = document.blocks[-1] if document.blocks else None
        if paragraph.is_row and last and (last.kind, last.end) == ("table", start - 1):
            last.end = end - 1
        elif paragraph.is_row:
            document.blocks.append(Block(start, end - 1, "table"))
        elif paragraph.size > _HEADING_SIZE * body_size and 3 < end - start < _MAX_HEADING:
            document.blocks.append(Block(start, end - 1, "heading"))
    document.text = "".join(texts)[:-1]
    # A line with a wide gap is no table by itself.
    document.blocks = [b for b in document.blocks if b.kind != "table" or "\n" in document.text[b.start : b.end]]
    return document


def _add_title(document: Document, stated: str) -> None:
    """The stated title is often a file's name, so it counts only if the first page shows it."""
    first_page = document.sections[0].end if document.sections else 0
    headings = [block for block in document.blocks if block.kind == "heading" and block.end <= first_page]
    letters = re.sub(r"\W", "", stated).lower()
    if len(letters) > 10 and letters[:40] in re.sub(r"\W", "", document.text[:first_page]).lower():
        document.metadata["title"] = " ".join(stated.split())
    for block in headings:
        text = document.text[block.start : block.end]
        is_stated = "title" in document.metadata and re.sub(r"\W", "", text).lower()[:20] == letters[:20]
        if is_stated or ("title" not in document.metadata and text.count(" ") > 3):
            block.kind = "title"
            document.metadata.setdefault("title", text)
            break
