"""TEI, as GROBID makes it from a PDF."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import iso_date, join_parts
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import read_elements

_FILE = "{*}teiHeader/{*}fileDesc/"


def read(source: Source) -> Iterator[Document]:
    for count, article in enumerate(read_elements(source, ("TEI",), ("teiCorpus",)), 1):
        doi = plain_text(article.find(_FILE + "{*}sourceDesc//{*}idno[@type='DOI']"))
        dates = (date.get("when") for date in article.iterfind(_FILE + "/{*}date[@when]"))
        parts = [
            *flatten(article.iterfind(_FILE + "{*}titleStmt/{*}title"), "title"),
            *flatten(article.iterfind("{*}teiHeader/{*}profileDesc/{*}abstract"), "abstract"),
            *flatten(article.iterfind("{*}text/{*}body"), untitled="body"),
            *flatten(article.iterfind("{*}text/{*}back"), "back matter"),
        ]
        yield join_parts(doi or source.numbered(count), parts, doi=doi, date=iso_date(next(dates, "")))
