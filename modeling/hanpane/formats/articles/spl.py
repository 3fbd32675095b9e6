"""Drug labels in the FDA's Structured Product Labeling, as DailyMed gives them."""

from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import Part, iso_date, join_parts
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import Element, concatenated_roots


def read(source: Source) -> Iterator[Document]:
    for count, label in enumerate(concatenated_roots(source), 1):
        # The title element is mostly a legal notice, so the products' names stand in for it.
        products = _names(label, "{*}subject/{*}manufacturedProduct/*/{*}name")
        generics = _names(label, "{*}genericMedicine/{*}name")
        title = ", ".join(products) + (f" ({', '.join(generics)})" if generics else "")
        parts = [
            *flatten(label.iterfind("{*}title"), "title"),
            *flatten(label.iterfind("{*}component"), untitled="body"),
            Part("ingredients", "; ".join(_names(label, "{*}ingredientSubstance/{*}name"))),
        ]
        set_id, date = (_attribute(label, *place) for place in (("setId", "root"), ("effectiveTime", "value")))
        yield join_parts(set_id or source.numbered(count), parts, title=title, date=iso_date(date))


def _names(label: Element, path: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(plain_text, label.iterfind(f".//{path}")))))


def _attribute(label: Element, tag: str, name: str) -> str:
    return next((element.get(name, "") for element in label.iterfind(f"{{*}}{tag}")), "")
