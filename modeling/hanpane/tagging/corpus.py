"""Tagging a folder into a folder, one output for each input, so that a rerun does only what is missing."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import OUTPUT_FORMATS, list_inputs, write_documents
from hanpane.formats.sources.atomic import remove_drafts
from hanpane.tagging.ranks import Rank

# Holds, for each finished output, a digest of its input and of the settings.
STAMP_FOLDER = ".hanpane"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digest(folder: Path) -> list[str]:
    return [file_digest(path) for path in sorted(folder.iterdir()) if path.is_file()]


@dataclass
class _Job:
    source: Path
    target: Path
    stamp_file: Path
    stamp: str = ""
    error: HanpaneError | None = None


class Corpus:
    """The share of a folder's files that falls to one process.

    Args:
        settings: Everything besides the input that decides an output. If it changes, the files are tagged again.
    """

    def __init__(self, folder: Path, output: Path, format: str, settings: Mapping[str, Any], rank: Rank) -> None:
        self.format = format
        self.settings = json.dumps({**settings, "to": format}, sort_keys=True)
        self.written = self.current = 0
        if folder.resolve().is_relative_to(output.resolve()):
            raise HanpaneError(f"{output} holds the inputs; choose another folder for the outputs")
        inside = output.resolve()
        sources = [path for path in list_inputs(folder) if not path.resolve().is_relative_to(inside)]
        if not sources:
            raise InputError(folder, "this folder holds no files to read")
        # The input's whole name stays, so that a.txt and a.xml cannot collide.
        suffix = OUTPUT_FORMATS[format] or f".{format}"
        names = {path: f"{path.relative_to(folder)}{suffix}" for path in sources[rank.number :: rank.of]}
        self.jobs = [_Job(path, output / name, output / STAMP_FOLDER / name) for path, name in names.items()]
        remove_drafts(job.target for job in self.jobs)

    def tag(
        self, read: Callable[[Path], Iterable[Document]], tag: Callable[[Iterable[Document]], Iterable[Document]]
    ) -> Iterator[HanpaneError]:
        """Do the work, and yield an error for each file that fails.

        All files go through the tagger as one stream, so that small ones fill batches. An empty document ends each.
        """
        owners: deque[tuple[_Job, bool]] = deque()

        def documents() -> Iterator[Document]:
            for job in self.jobs:
                try:
                    if self._is_current(job):
                        self.current += 1
                        continue
                    for document in read(job.source):
                        owners.append((job, False))
                        yield document
                except HanpaneError as error:
                    job.error = error
                owners.append((job, True))
                yield Document("", "")

        tagged = iter(tag(documents()))

        def rest_of_file(document: Document) -> Iterator[Document]:
            while not owners.popleft()[1]:
                yield document
                document = next(tagged)

        for first in tagged:
            job, own = owners[0][0], rest_of_file(first)
            try:
                self._write(job, own)
            except HanpaneError as error:
                deque(own, maxlen=0)
                yield error

    def _is_current(self, job: _Job) -> bool:
        try:
            job.stamp = hashlib.sha256(f"{file_digest(job.source)} {self.settings}".encode()).hexdigest()
        except OSError as error:
            raise InputError(job.source, error.strerror or str(error)) from error
        return job.target.exists() and job.stamp_file.exists() and job.stamp_file.read_bytes() == job.stamp.encode()

    def _write(self, job: _Job, documents: Iterator[Document]) -> None:
        def whole_file() -> Iterator[Document]:
            for document in documents:  # noqa: UP028 (`yield from` would close them when a writer stops early)
                yield document
            if job.error:
                raise job.error

        job.stamp_file.unlink(missing_ok=True)
        write_documents(whole_file(), job.target, self.format)
        job.stamp_file.parent.mkdir(parents=True, exist_ok=True)
        job.stamp_file.write_bytes(job.stamp.encode())
        self.written += 1
