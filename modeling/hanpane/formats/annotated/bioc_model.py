"""BioC's passages and annotations, in the shape of its JSON form, to documents and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from operator import itemgetter
from typing import Any

from hanpane.documents import IDENTITY_DETAILS, Document, Mention, Section
from hanpane.formats.building import (
    checked_mention,
    find_doi,
    format_ids,
    iso_date,
    parse_ids,
    parse_offset,
    shown,
    sort_mentions,
)
from hanpane.formats.context import UNTYPED
from hanpane.formats.records.fields import field
from hanpane.formats.sources.source import Malformed, check_size

COLLECTION = {"source": "hanpane", "date": "", "key": ""}

_MAX_GAP = 10_000
_ID_KEYS = ("identifier", "mesh", "concept_id")


def from_bioc(record: Any, annotated: bool) -> Document:
    """Lay the passages out at their offsets, with newlines in the gaps."""
    if field(record, "passages", list) is None:
        raise Malformed('expected a BioC document, which has "passages"')
    pieces: list[str] = []
    sections: list[Section] = []
    annotations = [(annotation, 0) for annotation in _items(record, "annotations")]
    units: list[tuple[int, str]] = []
    length = 0
    for passage in record["passages"]:
        infons = _infons(passage)
        shift, start = 0, None
        sentences = _items(passage, "sentences")
        whole = bool(field(passage, "text", str)) or not sentences
        for unit in [passage] if whole else sentences:
            text, offset = field(unit, "text", str) or "", parse_offset(unit.get("offset"))
            if not text:
                continue
            # Some exports start every passage at 0. Such a passage goes next, and its annotations with it.
            position = offset if 0 <= offset - length <= _MAX_GAP else length + bool(length)
            shift, start = position - offset, position if start is None else start
            pieces += [("\n" if whole or start == position else " ") * (position - length), text]
            units.append((position, text))
            length = position + len(text)
            check_size(length)
            if not whole:
                annotations += [(annotation, shift) for annotation in _items(unit, "annotations")]
        for holder in (passage, *sentences) if whole else (passage,):
            annotations += [(annotation, shift) for annotation in _items(holder, "annotations")]
        name, page = infons.get("section_type") or infons.get("type"), infons.get("page", "")
        if start is not None and (name or page):
            sections.append(Section(start, length, name, int(page) if re.fullmatch("[0-9]{1,9}", page) else None))
    document = Document(str(field(record, "id", str | int) or ""), "".join(pieces), sections=sections)
    if annotated:
        try:
            document.mentions = _mentions(annotations, document.text, None)
        except Malformed as error:
            try:
                # BioC's first tools count UTF-8 bytes.
                document.mentions = _mentions(annotations, document.text, _characters_of_bytes(units))
            except Malformed:
                raise error from None
    else:
        stated = _infons(record) | (_infons(record["passages"][0]) if record["passages"] else {})
        described = {
            "doi": find_doi(stated.get("article-id_doi") or stated.get("doi", "")),
            "date": iso_date(stated.get("year", "")),
        }
        document.metadata = {key: value for key, value in described.items() if value}
    return sort_mentions(document)


def _items(record: Any, key: str) -> list[Any]:
    return field(record, key, list) or []


def _infons(record: Any) -> dict[str, str]:
    infons = field(record, "infons", dict) or {}
    return {key.lower(): str(value) for key, value in infons.items() if isinstance(value, str | int | float)}


def _characters_of_bytes(units: list[tuple[int, str]]) -> list[tuple[int, list[int]]]:
    """For each passage or sentence, its start and the offset in bytes at which each of its characters begins."""
    widths = ((start, (len(character.encode(errors="replace")) for character in text)) for start, text in units)
    return [(start, list(accumulate(sizes, initial=start))) for start, sizes in widths]


def _mentions(
    annotations: list[tuple[Any, int]], text: str, units: list[tuple[int, list[int]]] | None
) -> list[Mention]:
    def in_characters(start: int, end: int) -> tuple[int, int]:
        if not units:
            return start, end
        first, offsets = units[max(bisect_right(units, start, key=itemgetter(0)) - 1, 0)]
        return first + bisect_left(offsets, start), first + bisect_left(offsets, end)

    found = (_mention(annotation, shift, text, in_characters) for annotation, shift in annotations)
    return [mention for mention in found if mention]


def _mention(
    annotation: Any, shift: int, text: str, in_characters: Callable[[int, int], tuple[int, int]]
) -> Mention | None:
    infons, locations = _infons(annotation), _items(annotation, "locations")
    kind = infons.get("type", "")
    # Neither NLM-Chem's index terms for a whole article, nor the parts of BC5CDR's composite mentions, are mentions.
    if not locations or kind.startswith("MeSH_Indexing") or infons.get("compositerole") == "IndividualMention":
        return None
    starts = [parse_offset(field(location, "offset", object)) + shift for location in locations]
    ends = [start + parse_offset(location.get("length")) for start, location in zip(starts, locations, strict=True)]
    stated = field(annotation, "text", str) if len(locations) == 1 else None
    mention = checked_mention(text, *in_characters(min(starts), max(ends)), stated, kind)
    mention.ids = parse_ids(next((infons[key] for key in _ID_KEYS if key in infons), None))
    for key in IDENTITY_DETAILS:
        setattr(mention, key, infons.get(key))
    try:
        mention.score = float(infons["score"]) if "score" in infons else None
    except ValueError:
        raise Malformed(f"the score {shown(infons['score'])} is not a number") from None
    return mention


def to_bioc(document: Document) -> dict[str, Any]:
    passages = []
    mentions = list(enumerate(document.mentions))[::-1]
    stretches = list(_stretches(document))
    for stretch in stretches:
        annotations = []
        while mentions and (mentions[-1][1].start < stretch.end or stretch is stretches[-1]):
            annotations.append(_annotation(*mentions.pop()))
        passages.append(
            {
                "offset": stretch.start,
                "infons": _present({"type": stretch.name, "page": stretch.page}),
                "text": document.text[stretch.start : stretch.end],
                "sentences": [],
                "annotations": annotations,
                "relations": [],
            }
        )
    return {"id": document.id, "infons": {}, "passages": passages, "annotations": [], "relations": []}


def _stretches(document: Document) -> Iterator[Section]:
    """Cover the text with its sections and what lies between them, cutting no mention in two."""
    inside = {offset for mention in document.mentions for offset in range(mention.start, mention.end)}
    text = document.text
    position = 0
    for section in document.sections:
        if section.start == section.end or section.start - 1 in inside or section.end in inside:
            continue
        if section.start > position and (not position or text[position : section.start] != "\n"):
            yield Section(position, section.start)
        yield section
        position = section.end
    if position < len(text) or not text:
        yield Section(position, len(text))


def _annotation(number: int, mention: Mention) -> dict[str, Any]:
    infons = {"type": mention.type or UNTYPED, "identifier": format_ids(mention.ids) or None, "score": mention.score}
    return {
        "id": str(number),
        "infons": _present(infons | {key: getattr(mention, key) for key in IDENTITY_DETAILS}),
        "text": mention.text,
        "locations": [{"offset": int(mention.start), "length": int(mention.end - mention.start)}],
    }


def _present(infons: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in infons.items() if value is not None}
