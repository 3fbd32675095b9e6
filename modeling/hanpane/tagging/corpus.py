"""Tagging a folder into a folder, one output for each input, so that a rerun does only what is missing."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import OUTPUT_FORMATS, refuse_overwriting, write_documents
from hanpane.formats.reading import Reader
from hanpane.formats.sources.atomic import remove_drafts
from hanpane.formats.sources.overwriting import STAMP_FOLDER, Place, file_digest, walk
from hanpane.formats.sources.source import NotADocument
from hanpane.tagging.ranks import Rank


def folder_digest(folder: Path) -> list[str]:
    return [file_digest(path) for path in sorted(walk(folder))]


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
        also_read: The model, the index and the dictionaries, which are neither tagged nor written over.
    """

    def __init__(
        self,
        folder: Path,
        output: Path,
        format: str,
        settings: Mapping[str, Any],
        rank: Rank,
        reader: Reader,
        also_read: Sequence[Place | None],
    ) -> None:
        self.folder, self.format, self.reader = folder, format, reader
        self.settings = json.dumps({**settings, "to": format}, sort_keys=True)
        self.written = self.current = 0
        if folder.resolve().is_relative_to(output.resolve()):
            raise HanpaneError(f"{output} holds the inputs; choose another folder for the outputs")
        # A folder of earlier outputs is not listed, so whatever is listed in it is the user's.
        sources = reader.list_folder(folder, also_read)
        if not sources:
            raise InputError(folder, "this folder holds no files to read")
        # The input's whole name stays, so that a.txt and a.xml cannot collide.
        suffix = OUTPUT_FORMATS[format] or f".{format}"
        names = {path: f"{path.relative_to(folder)}{suffix}" for path in sources[rank.number :: rank.of]}
        self.jobs = [_Job(path, output / name, output / STAMP_FOLDER / name) for path, name in names.items()]
        refuse_overwriting([output], sources)
        refuse_overwriting((job.target for job in self.jobs), [*sources, *also_read])
        (output / STAMP_FOLDER).mkdir(parents=True, exist_ok=True)
        remove_drafts(job.target for job in self.jobs)
        if rank.number:
            reader.passed_over.clear()

    def tag(self, tag: Callable[[Iterable[Document]], Iterable[Document]]) -> Iterator[HanpaneError]:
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
                    for document in self.reader.read_file(job.source, job.source.name, in_folder=True):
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
                if job.error and owners[0][1]:
                    raise job.error
                self._write(job, own)
            except NotADocument:
                deque(own, maxlen=0)
                self.reader.passed_over.append(job.source.relative_to(self.folder).as_posix())
            except HanpaneError as error:
                deque(own, maxlen=0)
                yield error
        self.reader.report(self.folder)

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
        write_documents(whole_file(), job.target, self.format, tidy=False)
        job.stamp_file.parent.mkdir(parents=True, exist_ok=True)
        job.stamp_file.write_bytes(job.stamp.encode())
        self.written += 1
