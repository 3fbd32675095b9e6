"""What the builders of annotated corpora share: one row a document, laid out as hanpane's JSON Lines are."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import datasets
from datasets import List, Value

from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.formats import read_documents
from hanpane.formats.catalogue import uncompressed_name

PathName = str | PathLike[str]
ROW_DESCRIPTION = (
    "A row is a document. Offsets count code points in `text`, and `text[start:end]` is the mention's text."
)
SPAN = {"start": Value("int64"), "end": Value("int64")}


@dataclass
class CorpusConfig(datasets.BuilderConfig):
    # `datasets` names its cache after the config, so this tells one source, or one state of it, from another.
    stamp: str = ""


class AnnotatedCorpus(datasets.GeneratorBasedBuilder):
    """A subclass says which files make each split, and what a row holds besides id, text and mentions."""

    BUILDER_CONFIG_CLASS = CorpusConfig
    VERSION = datasets.Version("1.0.0")
    format: str
    extra_features: Mapping[str, Any]

    def __init__(self, sources: Sequence[Any], **kwargs: Any) -> None:
        super().__init__(stamp=hashlib.sha256(repr(list(map(_state, sources))).encode()).hexdigest()[:16], **kwargs)

    def split_files(self, downloads: datasets.DownloadManager) -> Mapping[str, Sequence[Path]]:
        raise NotImplementedError

    def extra_fields(self, document: Document) -> dict[str, Any]:
        raise NotImplementedError

    def documents(self, paths: Sequence[Path]) -> Iterator[Document]:
        for path in paths:
            yield from read_documents(path, format=self.format, annotated=True)

    def _info(self) -> datasets.DatasetInfo:
        mention = {**SPAN, "text": Value("string"), "type": Value("string")}
        features = {"id": Value("string"), "text": Value("string"), "mentions": List(mention), **self.extra_features}
        return datasets.DatasetInfo(features=datasets.Features(features))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [
            datasets.SplitGenerator(name, {"paths": tuple(paths)})
            for name, paths in self.split_files(dl_manager).items()
        ]

    def _generate_examples(self, paths: Sequence[Path]) -> Iterator[tuple[int, dict[str, Any]]]:  # type: ignore[override]
        number = 0
        for number, document in enumerate(self.documents(paths), 1):
            mentions = [{"start": m.start, "end": m.end, "text": m.text, "type": m.type} for m in document.mentions]
            yield number, {"id": document.id, "text": document.text, "mentions": mentions} | self.extra_fields(document)
        if not number:
            raise InputError(", ".join(map(str, paths)), "there are no documents here")


def find_file(folder: Path, *names: str) -> Path:
    """The one file under `folder` that has one of the names, in any letter case, compressed or not."""
    found = sorted(
        path for path in folder.rglob("*") if uncompressed_name(path).name.lower() in names and path.is_file()
    )
    if not found:
        raise InputError(folder, f"there is no {' or '.join(names)} here" if folder.is_dir() else "no such folder")
    if len(found) > 1:
        raise InputError(folder, f"both {found[0]} and {found[1]} could be meant; name a folder that holds only one")
    return found[0]


def is_url(source: str) -> bool:
    """Ask this first: `datasets` swaps a builder's `Path` for one whose every method may go to the network."""
    return "://" in source


def _state(source: Any) -> Any:
    if not isinstance(source, str | PathLike) or is_url(fspath(source)):
        return source
    files = sorted(path for path in (Path(source), *Path(source).rglob("*")) if path.is_file())
    return [(fspath(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
