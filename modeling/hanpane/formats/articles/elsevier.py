"""Elsevier's full-text XML, as its article retrieval service gives it."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import Part, iso_date, join_parts
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import Element, concatenated_roots


def read(source: Source) -> Iterator[Document]:
    for count, root in enumerate(concatenated_roots(source), 1):
        doi = plain_text(root.find(".//{*}doi"))
        date = iso_date(root.findtext("{*}coredata/{*}coverDate", ""))
        yield join_parts(doi or source.numbered(count), _parts(root), doi=doi, date=date)


def _parts(root: Element) -> Iterator[Part]:
    """Without access to the article, or for one that was scanned, the service gives only the later choices."""
    head = next(root.iter("{*}head", "{*}simple-head"), root)
    article = root if head is root else head.getparent()
    titles = list(head.iterchildren("{*}title", "{*}subtitle"))
    yield from flatten(titles or root.iterfind("{*}coredata/{*}title"), "title")
    yield from flatten(head.findall("{*}abstract") or root.iterfind("{*}coredata/{*}description"), "abstract")
    yield from flatten(article.findall("{*}body") or root.iter("{*}rawtext"), untitled="body")
    yield from flatten(article.iterfind("{*}floats"), "figures and tables")
