"""Patents in the XML of the USPTO (from 2005) and the EPO, singly or in weekly files of many."""

import re
from collections.abc import Iterator

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import Part, iso_date, join_parts, shown
from hanpane.formats.sources.source import Malformed, Source
from hanpane.formats.sources.xml_records import Element, concatenated_roots, local_name

_ROOTS = ("us-patent-grant", "us-patent-application", "ep-patent-document")
_EXAMPLE = re.compile(
    r"(?i)\W*(?:[\w-]+ ){0,3}(?:examples?|beispiele?|exemples?)\b(?! embodiment)|(?:preparation|intermediate) \w*\d"
)
_MAX_HEADING = 100
_LONG_NAME = 20


def read(source: Source) -> Iterator[Document]:
    # Weekly files hold each sequence listing as a document of its own, after its patent.
    for count, patent in enumerate(concatenated_roots(source, skipped="sequence-cwu"), 1):
        if local_name(patent) not in _ROOTS:
            raise Malformed(f"expected a patent of the USPTO or EPO, but found the element {shown(local_name(patent))}")
        number = _publication_number(patent) or source.numbered(count)
        yield join_parts(number, _parts(patent), date=iso_date(patent.get("date-publ", "")))


def _publication_number(patent: Element) -> str:
    """As the offices' search pages write it: US6840965B2, USD607201S1, US20110039701A1, EP0444678B1."""
    stated = patent.find("*/publication-reference/document-id")
    country, number, kind = (
        (patent.get(key) or ("" if stated is None else stated.findtext(key, ""))).strip()
        for key in ("country", "doc-number", "kind")
    )
    if country == "US":
        number = re.sub(r"^([A-Z]*)0+", r"\1", number)
    return number and country + number + kind


def _parts(patent: Element) -> Iterator[Part]:
    languages, titles = (patent.findall(f"SDOBI/B500/B540/{tag}") for tag in ("B541", "B542"))
    english = [title for language, title in zip(languages, titles, strict=False) if language.text == "en"]
    yield Part("title", plain_text(next(iter(patent.findall("*/invention-title") + english + titles), None)))
    yield from flatten(_in_english(patent.findall("abstract")), "abstract")
    yield from _description(flatten(_in_english(patent.findall("description"))), local_name(patent).startswith("us-"))
    for claims in _in_english(patent.findall("claims") + patent.findall("amended-claims")):
        kind = "claim" if claims.tag == "claims" else "amended claim"
        for count, claim in enumerate(claims.iterfind("claim"), 1):
            yield from flatten([claim], f"{kind} {claim.get('num', '').lstrip('0') or count}")


def _in_english(versions: list[Element]) -> list[Element]:
    """European patents give their claims in three languages."""
    return [version for version in versions if version.get("lang", "en").lower() == "en"] or versions


def _description(parts: list[Part], has_wrapped_cells: bool) -> Iterator[Part]:
    """Patents' headings are all of one level, so their words must tell where the examples are."""
    division = name = "description"
    tables = 0
    follows_example = False
    for part in parts:
        if part.kind == "heading":
            if _EXAMPLE.match(part.text):
                division, follows_example = "examples", False
            # The heading after "Example 5" names its product, and begins nothing new.
            if not follows_example:
                name = f"{division} / {part.text[:_MAX_HEADING]}"
            follows_example = follows_example or bool(_EXAMPLE.match(part.text))
        else:
            follows_example = False
        if part.kind == "table":
            tables += 1
            yield Part(f"{name} / table {tables}", _unwrapped(part.text) if has_wrapped_cells else part.text, "table")
        else:
            yield part._replace(name=name)


def _unwrapped(table: str) -> str:
    """The USPTO sets each printed line of a table as a row, which cuts long names into pieces. Rejoin them."""
    rows: list[list[str]] = []
    for line in table.split("\n"):
        cells, above = line.split("\t"), rows[-1] if rows else []
        if len(cells) <= len(above):
            # A new entry has something in the first column that the last one filled, and leaves no bracket open.
            first = next(column for column, cell in enumerate(above) if cell)
            carries_on = (len(cells) == len(above) and line[0] == "\t" and not cells[first]) or any(map(_is_cut, above))
            for column in range(first + 1, len(cells)) if carries_on else ():
                start, rest = above[column], cells[column]
                if rest and len(start) > 1 and start[-1] == "-":
                    above[column], cells[column] = start + rest, ""
                elif rest[:1].islower() and len(start) > _LONG_NAME:
                    above[column], cells[column] = f"{start} {rest}", ""
        if any(cells):
            rows.append(cells)
    return "\n".join(map("\t".join, rows))


def _is_cut(cell: str) -> bool:
    return cell.endswith("-") and cell.count("(") + cell.count("[") > cell.count(")") + cell.count("]")
