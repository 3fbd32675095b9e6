"""JATS articles, as PubMed Central gives them: title, abstracts, body, captions, tables and appendices."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import Part, iso_date, join_parts
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import Element, local_name, read_elements


def read(source: Source) -> Iterator[Document]:
    for count, article in enumerate(read_elements(source, ("article",), ("pmc-articleset", "OAI-PMH")), 1):
        stated = article.iterfind("{*}front/{*}article-meta/{*}article-id")
        ids = {element.get("pub-id-type"): plain_text(element) for element in stated}
        pmc = ids.get("pmcid") or ids.get("pmc")
        document_id = "PMC" + pmc.removeprefix("PMC") if pmc else ids.get("pmid") or ids.get("doi")
        yield join_parts(
            document_id or source.numbered(count), _parts(article), doi=ids.get("doi"), date=_date(article)
        )


def _date(article: Element) -> str:
    """The fullest date of publication, and the first of those."""
    dates = (
        iso_date(" ".join(date.findtext(f"{{*}}{unit}", "") for unit in ("year", "month", "day")))
        for date in article.iterfind("{*}front/{*}article-meta/{*}pub-date")
        if date.get("pub-type") not in ("pmc-release", "nihms-submitted")
    )
    return min(dates, key=lambda date: (-len(date), date), default="")


def _parts(article: Element) -> Iterator[Part]:
    for meta in (*article.iterfind("{*}front/{*}article-meta"), *article.iterfind("{*}front-stub")):
        for tag in ("article-title", "subtitle"):
            yield from flatten(meta.iterfind(f"{{*}}title-group/{{*}}{tag}"), "title")
        yield from flatten(meta.iterfind("{*}abstract"), "abstract")
    for child in article:
        match local_name(child):
            case "body":
                yield from flatten([child], untitled="body")
            case "back":
                yield from flatten([child], "back matter")
            case "floats-group" | "floats-wrap":
                yield from flatten([child], "figures and tables")
            case "sub-article" | "response":
                yield from (part._replace(name=f"sub-article / {part.name}") for part in _parts(child))
