"""PDF: the text layer of a file as one document, with a section for each page."""

import re
from collections.abc import Iterator

from hanpane.documents import Document, Section
from hanpane.formats.sources.source import Malformed, Source, check_size

_TAIL_BYTES = 4096
# PDFium joins a word that is broken over two lines, and puts U+FFFE or U+0002 for its hyphen.
_BROKEN_WORD = re.compile("(?<![A-Za-z])([A-Za-z]*)[\ufffe\x02](?=(.?))")
_PREFIX = re.compile(r".?|.*[A-Z]|(?i:tert|sec|cis|trans|ortho|meta|para|alpha|beta|gamma|delta|omega|non)")


def read(source: Source) -> Iterator[Document]:
    try:
        import pypdfium2
    except ImportError:
        raise Malformed("reading PDF needs an extra: pip install 'hanpane[pdf]'") from None
    pages: list[str] = []
    sections = []
    start = 0
    with source.seekable() as file:
        # PDFium would repair a cut-off file, and give only some of its pages.
        file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
        if b"%%EOF" not in file.read():
            raise Malformed("this is not a whole PDF: it has no end mark, and may be cut off")
        file.seek(0)
        try:
            with pypdfium2.PdfDocument(file) as pdf:
                for index in range(len(pdf)):
                    source.unit, source.number = "page", index + 1
                    page = pdf[index]
                    pages.append(mend_line_ends(page.get_textpage().get_text_range()))
                    page.close()
                    sections.append(Section(start, start + len(pages[-1]), page=index + 1))
                    check_size(start := sections[-1].end + 1)
        except pypdfium2.PdfiumError as error:
            raise Malformed(f"the PDF cannot be read: {error}") from None
    source.number = None
    if not any(page.strip() for page in pages):
        raise Malformed("the PDF has no text; if it is a scan, run OCR on it first")
    yield Document(source.name, "\n".join(pages), sections=sections)


def mend_line_ends(text: str) -> str:
    """Rejoin names that a line end broke: "dinitro-|phenol" loses its hyphen, "2,4-|dinitro" and "tert-|butyl" not."""
    text = re.sub(r"(?<=[\w)\]'′])-\n(?=[\w(\[])", "-", text.replace("\r\n", "\n"))
    return _BROKEN_WORD.sub(lambda m: m[1] + ("" if m[2].islower() and not _PREFIX.fullmatch(m[1]) else "-"), text)
