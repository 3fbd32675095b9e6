"""JATS articles, as PubMed Central gives them: title, abstracts, body, captions, tables and appendices."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import plain_text
from hanpane.formats.building import join_parts
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import Element, local_name, read_elements

_DIVISIONS = ("sec", "app-group", "app", "ack", "notes", "glossary")
_MAX_NAME = 300


def read(source: Source) -> Iterator[Document]:
    for count, article in enumerate(read_elements(source, ("article",), ("pmc-articleset", "OAI-PMH")), 1):
        fallback = source.name if count == 1 else f"{source.name}#{count}"
        yield join_parts(_article_id(article) or fallback, _parts(article))


def _article_id(article: Element) -> str | None:
    stated = article.iterfind("{*}front/{*}article-meta/{*}article-id")
    ids = {element.get("pub-id-type"): plain_text(element) for element in stated}
    pmc = ids.get("pmcid") or ids.get("pmc")
    return "PMC" + pmc.removeprefix("PMC") if pmc else ids.get("pmid") or ids.get("doi")


def _parts(article: Element) -> Iterator[tuple[str, str]]:
    for meta in (*article.iterfind("{*}front/{*}article-meta"), *article.iterfind("{*}front-stub")):
        for tag in ("article-title", "subtitle"):
            for title in meta.iterfind(f"{{*}}title-group/{{*}}{tag}"):
                yield "title", plain_text(title)
        for abstract in meta.iterfind("{*}abstract"):
            yield from _division(abstract, ["abstract"])
    for child in article:
        match local_name(child):
            case "body":
                yield from _division(child, [])
            case "back":
                yield from _division(child, ["back matter"])
            case "floats-group" | "floats-wrap":
                yield "figures and tables", plain_text(child)
            case "sub-article" | "response":
                yield from ((f"sub-article / {name}", text) for name, text in _parts(child))


def _division(element: Element, headings: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the text in order, each part named by the headings above it."""
    name = " / ".join(headings)[:_MAX_NAME] or "body"
    loose = element.makeelement("sec")
    loose.text = element.text
    for child in list(element):
        if local_name(child) not in _DIVISIONS:
            loose.append(child)
            continue
        yield name, plain_text(loose)
        heading = " ".join(plain_text(child.find("{*}title")).split())[:_MAX_NAME]
        yield from _division(child, [*headings, heading] if heading else headings)
        loose = element.makeelement("sec")
        loose.text = child.tail
    yield name, plain_text(loose)
