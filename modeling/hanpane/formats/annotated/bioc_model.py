"""BioC's passages and annotations, in the shape of its JSON form, to documents and back."""

import re
from collections.abc import Iterator
from typing import Any

from hanpane.documents import IDENTITY_DETAILS, Document, Mention, Section
from hanpane.formats.building import checked_mention, format_ids, parse_ids, parse_offset, shown, sort_mentions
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
        found = (_mention(annotation, shift, document.text) for annotation, shift in annotations)
        document.mentions = [mention for mention in found if mention]
    return sort_mentions(document)


def _items(record: Any, key: str) -> list[Any]:
    return field(record, key, list) or []


def _infons(record: Any) -> dict[str, str]:
    infons = field(record, "infons", dict) or {}
    return {key.lower(): str(value) for key, value in infons.items() if isinstance(value, str | int | float)}


def _mention(annotation: Any, shift: int, text: str) -> Mention | None:
    infons, locations = _infons(annotation), _items(annotation, "locations")
    kind = infons.get("type", "")
    # Neither NLM-Chem's index terms for a whole article, nor the parts of BC5CDR's composite mentions, are mentions.
    if not locations or kind.startswith("MeSH_Indexing") or infons.get("compositerole") == "IndividualMention":
        return None
    starts = [parse_offset(field(location, "offset", object)) + shift for location in locations]
    ends = [start + parse_offset(location.get("length")) for start, location in zip(starts, locations, strict=True)]
    stated = field(annotation, "text", str) if len(locations) == 1 else None
    mention = checked_mention(text, min(starts), max(ends), stated, kind)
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
