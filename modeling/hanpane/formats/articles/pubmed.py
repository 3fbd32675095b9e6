"""PubMed XML: baseline and update files, and efetch results, for articles and books."""

from collections.abc import Iterator

from lxml import etree

from hanpane.documents import Document
from hanpane.formats.articles.markup import plain_text
from hanpane.formats.building import iso_date, join_parts
from hanpane.formats.sources.source import Malformed, Source
from hanpane.formats.sources.xml_records import Element, read_elements

_CITATIONS = ("MedlineCitation", "BookDocument")
_DOI = etree.XPath("string(*/ArticleIdList/ArticleId[@IdType='doi'] | */Article/ELocationID[@EIdType='doi'])")
_TITLES = ("ArticleTitle", "VernacularTitle", "Book/BookTitle")


def read(source: Source) -> Iterator[Document]:
    roots = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet")
    for record in read_elements(source, ("PubmedArticle", "PubmedBookArticle", *_CITATIONS), roots, outermost=True):
        citation = next(record.iterchildren(*_CITATIONS), record)
        pmid = plain_text(citation.find("PMID"))
        if not pmid:
            raise Malformed("this record has no PMID")
        yield join_parts(pmid, _parts(citation), doi=_DOI(record).strip(), date=_date(citation))


def _date(citation: Element) -> str:
    date = next(citation.iter("PubDate"), ())
    return iso_date(" ".join(unit.text or "" for unit in date))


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
