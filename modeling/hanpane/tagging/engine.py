"""A Tagger's options, and what they load: a model and its stages, which any process can make for itself."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from hanpane import DEFAULT_MODEL
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.runtime import Runtime
from hanpane.tagging.finder import Finder, Passage, passages_of
from hanpane.tagging.stages import make_stages


@dataclass(frozen=True)
class Options:
    """Tagger's arguments. `model` is None for the bundled one, wherever that is installed."""

    model: str | None
    revision: str | None
    link: bool
    index: str | None
    dictionary: tuple[str, ...]
    threshold: float
    two_letter_abbreviations: bool | None
    runtime: str
    device: str
    threads: int | None
    processes: int

    def anchored(self) -> Self:
        """The same, for a process in any working folder."""
        is_folder = self.model is not None and Path(self.model).is_dir()
        return replace(
            self,
            model=_absolute(self.model) if self.model and is_folder else self.model,
            index=self.index and _absolute(self.index),
            dictionary=tuple(map(_absolute, self.dictionary)),
        )


def _absolute(path: str) -> str:
    return str(Path(path).absolute())


class Piece(NamedTuple):
    """A passage to tag. The last of a document's passages brings the document with it."""

    passage: Passage
    document: Document | None

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def is_whole(self) -> bool:
        return self.document is not None and not self.passage.offset


def pieces_of(document: Document) -> list[Piece]:
    *earlier, last = passages_of(document)
    return [*(Piece(passage, None) for passage in earlier), Piece(last, document)]


class Engine:
    """`fingerprint` is a digest of the model, index and dictionaries as they were when loaded."""

    def __init__(self, options: Options, finder: Finder, folder: ModelFolder | None = None) -> None:
        self.finder, self.folder = finder, folder
        self.stages = make_stages(
            finder.settings,
            link=options.link,
            index=options.index,
            dictionary=options.dictionary or None,
            threshold=options.threshold,
            two_letter_abbreviations=options.two_letter_abbreviations,
        )
        # An index can be gigabytes, and its description holds its checksum.
        files = sorted(Path(options.index).glob("*.json")) if options.index else []
        digest = hashlib.sha256(repr(folder and folder.fingerprint()).encode())
        for path in (*files, *map(Path, options.dictionary)):
            digest.update(path.read_bytes())
        self.fingerprint = digest.hexdigest()

    @classmethod
    def load(cls, options: Options, fingerprint: str | None = None, runtime: Runtime | None = None) -> Self:
        """Given the `fingerprint` of another process's engine, this is the same as that one, or fails."""
        model = options.model or DEFAULT_MODEL
        folder = ModelFolder(model, options.revision)
        if runtime is None:
            finder = Finder.load(folder, options.runtime, options.device)
        else:
            finder = Finder(folder.settings, folder.lexicon(), runtime, folder.skimmer())
        engine = cls(options, finder, folder)
        if fingerprint not in (None, engine.fingerprint):
            files = ", ".join(filter(None, (model, options.index, *options.dictionary)))
            raise HanpaneError(f"one of these differs from what the Tagger was made with, so make it anew: {files}")
        return engine

    def find(self, batch: Sequence[Piece]) -> list[list[Mention]]:
        return self.finder.find([piece.passage for piece in batch])

    def tag(self, batch: Sequence[Piece]) -> list[list[Mention] | Document]:
        """As `find`, but a piece that is a whole document comes back as that document, finished."""
        found = self.find(batch)
        self.prepare(found)
        return [
            self.finish(piece.document, mentions) if piece.document and piece.is_whole else mentions
            for piece, mentions in zip(batch, found, strict=True)
        ]

    def prepare(self, found: Sequence[list[Mention]]) -> None:
        """Show a batch's names to each stage that has a `prepare`, since some work faster on many at once."""
        for stage in self.stages:
            if prepare := getattr(stage, "prepare", None):
                prepare([mention.text for mentions in found for mention in mentions])

    def finish(self, source: Document, mentions: list[Mention]) -> Document:
        document = replace(source, mentions=mentions)
        for stage in self.stages:
            document = stage(document)
        return document
