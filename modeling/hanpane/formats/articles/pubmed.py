"""PubMed XML: baseline and update files, and efetch results, for articles and books."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import plain_text
from hanpane.formats.building import join_parts
from hanpane.formats.sources.source import Malformed, Source
from hanpane.formats.sources.xml_records import Element, read_elements

_TITLES = ("ArticleTitle", "VernacularTitle", "Book/BookTitle")


def read(source: Source) -> Iterator[Document]:
    roots = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet")
    for citation in read_elements(source, ("MedlineCitation", "BookDocument"), roots):
        pmid = plain_text(citation.find("PMID"))
        if not pmid:
            raise Malformed("this record has no PMID")
        yield join_parts(pmid, _parts(citation))


def _parts(citation: Element) -> Iterator[tuple[str, str]]:
    article = next(citation.iterchildren("Article"), citation)
    titles = (plain_text(article.find(path)) for path in _TITLES)
    yield "title", next((title for title in titles if title not in ("", "[Not Available].")), "")
    for parent, tag, name in ((article, "Abstract", "abstract"), (citation, "OtherAbstract", "other abstract")):
        for abstract in parent.iterchildren(tag):
            for part in abstract.iterchildren("AbstractText"):
                label, text = part.get("Label", "").strip(), plain_text(part)
                if label and label != "UNLABELLED":
                    yield f"{name} / {label}", f"{label}: {text}".rstrip()
                else:
                    yield name, text
