"""brat's standoff format: a text in X.txt, and its annotations in X.ann."""

import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.building import checked_mention, parse_ids, parse_offset, shown, sort_mentions
from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.context import UNTYPED, on_one_line
from hanpane.formats.sources.atomic import draft_beside, reporting_failure
from hanpane.formats.sources.companions import annotations_beside
from hanpane.formats.sources.source import Malformed, Options, Source, open_source

_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) ([0-9]+ [0-9]+(?:;[0-9]+ [0-9]+)*)(?:\s(.*))?")
_REFERENCE = re.compile(r"N\S*\s+\S+ (\S+) (\S+)(?:\t(.*))?")
_OTHER_KIND = re.compile(r"[REAM#*]\S*\t")  # relations, events, attributes, notes and equivalences
_MAX_NAME_BYTES = 150


def read(source: Source) -> Iterator[Document]:
    document = Document(uncompressed_name(source.name).with_suffix("").as_posix(), source.text())
    if source.options.annotated:
        companion = annotations_beside(source.path, "brat")
        if not companion:
            raise Malformed("its annotations are missing: X.txt needs X.ann beside it")
        try:
            document.mentions = _mentions(companion, document.text, source.options)
        except InputError:
            if "\r\n" not in document.text:
                raise
            # Windows and git add carriage returns to a text after it was annotated.
            document.text = document.text.replace("\r\n", "\n")
            document.mentions = _mentions(companion, document.text, source.options)
    yield sort_mentions(document)


def _mentions(path: Path, text: str, options: Options) -> list[Mention]:
    mentions: dict[str, Mention] = {}
    references = []
    with open_source(path, path.name, options) as source:
        for line in source.lines():
            line = line.rstrip("\r\n")
            if bound := _TEXT_BOUND.fullmatch(line):
                if bound[1] in mentions:
                    raise Malformed(f"the annotation {shown(bound[1])} is defined twice")
                mentions[bound[1]] = _mention(text, *bound.groups()[1:])
            elif reference := _REFERENCE.fullmatch(line):
                references.append(reference)
            elif line.strip() and not _OTHER_KIND.match(line):
                raise Malformed(f"expected a line such as 'T1⇥Chemical 9 13⇥urea', but found {shown(line)}")
    for reference in references:
        if mention := mentions.get(reference[1]):
            source_name, colon, rest = reference[2].partition(":")
            mention.ids = mention.ids or []
            mention.ids += parse_ids(f"MESH:{rest}" if colon and source_name.upper() == "MESH" else reference[2]) or []
            mention.name = mention.name or reference[3] or None
    return list(mentions.values())


def _mention(text: str, kind: str, spans: str, stated: str | None) -> Mention:
    """A mention in several pieces becomes the one span that covers them."""
    offsets = [parse_offset(offset) for offset in re.split("[ ;]", spans)]
    if len(offsets) == 2:
        return checked_mention(text, offsets[0], offsets[1], stated, kind)
    if offsets != sorted(offsets):
        raise Malformed(f"the pieces {shown(spans)} are out of order")
    mention = checked_mention(text, offsets[0], offsets[-1], None, kind)
    found = " ".join(text[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True))
    if stated is not None and stated.split() != found.split():
        raise Malformed(f"the mention at {shown(spans)} is given as {shown(stated)}, but the text has {shown(found)}")
    return mention


def write(documents: Iterable[Document], folder: Path) -> None:
    """Write a new folder. One that holds files is refused, since they may be somebody's corrections."""
    with reporting_failure(folder):
        target = folder.resolve()
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise HanpaneError(f"cannot write {folder}: brat output needs a new or empty folder")
        draft = draft_beside(target)
        draft.mkdir()
        try:
            _fill(draft, documents)
            if target.exists():
                for file in draft.iterdir():
                    shutil.move(file, target)
            else:
                draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _fill(folder: Path, documents: Iterable[Document]) -> None:
    uses: dict[str, int] = {}
    kinds = set()
    for document in documents:
        name = _file_name(document.id, uses)
        # Readers drop one byte order mark, so a text that begins with one needs a second.
        encoding = "utf-8-sig" if document.text.startswith("\ufeff") else "utf-8"
        (folder / f"{name}.txt").write_bytes(document.text.encode(encoding))
        (folder / f"{name}.ann").write_bytes("".join(_annotation_lines(document)).encode())
        kinds |= {_type_name(mention) for mention in document.mentions}
    settings = ["[entities]", *sorted(kinds), "[relations]", "[events]", "[attributes]", ""]
    (folder / "annotation.conf").write_bytes("\n".join(settings).encode())


def _file_name(document_id: str, uses: dict[str, int]) -> str:
    """Make a name that stays inside the folder, and is unused even where letter case does not count."""
    name = re.sub(r"[^\w.-]|^\.", "_", document_id.removesuffix(".txt")) or "_"
    name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    count = uses[name.casefold()] = uses.get(name.casefold(), 0) + 1
    return name if count == 1 else f"{name}~{count}"


def _type_name(mention: Mention) -> str:
    return re.sub(r"\s", "_", mention.type) or UNTYPED


def _annotation_lines(document: Document) -> Iterator[str]:
    references = 0
    for number, mention in enumerate(document.mentions, 1):
        # brat wants a mention that runs over a line end given in pieces.
        breaks = [match.span() for match in re.finditer(r"[\r\n]+", mention.text)]
        inner = "".join(f" {mention.start + start};{mention.start + end}" for start, end in breaks)
        stated = on_one_line(re.sub(r"[\r\n]+", " ", mention.text))
        yield f"T{number}\t{_type_name(mention)} {mention.start}{inner} {mention.end}\t{stated}\n"
        for identifier in mention.ids or ():
            references += 1
            identifier = re.sub(r"\s", "_", identifier)
            yield f"N{references}\tReference T{number} {identifier}\t{on_one_line(mention.name or '')}\n"
