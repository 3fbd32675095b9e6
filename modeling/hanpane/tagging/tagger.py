"""The entry class."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from hanpane import DEFAULT_MODEL, __version__
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.tagging.embedding import MentionVectors, embed_mentions
from hanpane.tagging.engine import Engine, Options, Piece, pieces_of
from hanpane.tagging.feed import Batch, full_batches, is_bound_to_thread, prompt_batches
from hanpane.tagging.finder import Finder
from hanpane.tagging.parallel import Workers
from hanpane.tagging.stages import Stage

if TYPE_CHECKING:
    from hanpane.tagging.neighbours import Neighbours

AnyPath = str | PathLike[str]
Texts = Iterable[str | Document] | Mapping[Any, str]
# Frameworks unpickle a Tagger for every task, and all the copies in a process share what the first one loaded.
_load_once = lru_cache(maxsize=4)(Engine.load)


class Tagger:
    """Finds mentions in texts of any length. It pickles as its settings, and loads again when it is next used.

    Args:
        model: A model's folder, or its id on the Hugging Face Hub. The bundled chemical model is the default.
        revision: The branch, tag or commit of a model on the Hub.
        link: Give each mention its identifiers, preferred name, InChIKey and SMILES.
        index: A folder that `hanpane index` wrote, to link with in place of the bundled index. It implies `link`.
        dictionary: Your own list of compounds, or several, whose names are found and linked first. It implies `link`.
        threshold: Leave out mentions whose confidence is below this.
        two_letter_abbreviations: Carry a definition such as "dopamine (DA)" through the document even where the
            model doubts it. By default this follows the corpus that the model was trained on.
        runtime: "onnx" (int8, on the CPU) or "torch". "auto" takes the fastest that the model and device allow.
        device: "cpu", which "auto" means too, or a torch device such as "cuda" or "cuda:1".
        threads: How many batches to work on at once. The default suits the runtime and the machine.
        processes: Work in this many processes instead, which pays with `link`, on many cores, or to feed a GPU. As
            with any use of multiprocessing, the calling script needs its `if __name__ == "__main__":`.
    """

    def __init__(
        self,
        model: AnyPath | Finder = DEFAULT_MODEL,
        *,
        revision: str | None = None,
        link: bool = False,
        index: AnyPath | None = None,
        dictionary: AnyPath | Sequence[AnyPath] | None = None,
        threshold: float = 0.0,
        two_letter_abbreviations: bool | None = None,
        runtime: str = "auto",
        device: str = "auto",
        threads: int | None = None,
        processes: int = 1,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise HanpaneError(f"the threshold must be between 0 and 1, not {threshold}")
        if (threads is not None and threads < 1) or processes < 1:
            raise HanpaneError("the numbers of threads and of processes must be at least 1")
        dictionaries = [dictionary] if isinstance(dictionary, str | PathLike) else dictionary or ()
        options = Options(
            model=None if isinstance(model, Finder) or os.fspath(model) == DEFAULT_MODEL else os.fspath(model),
            revision=revision,
            link=link,
            index=None if index is None else os.fspath(index),
            dictionary=tuple(os.fspath(path) for path in dictionaries),
            threshold=threshold,
            two_letter_abbreviations=two_letter_abbreviations,
            runtime=runtime,
            device=device,
            threads=threads,
            processes=processes,
        )
        if isinstance(model, PathLike) and not Path(model).is_dir():
            options = replace(options, model=str(Path(model).absolute()))  # a Path is never an id on the Hub
        self._engine = Engine(options, model) if isinstance(model, Finder) else Engine.load(options)
        self._fingerprint = self._engine.fingerprint if self._engine.folder else None
        self._options = options.anchored()
        self._workers_by_process: dict[int, Workers] = {}

    def tag(self, texts: Texts) -> list[Document]:
        """Give one new document for each text, in order.

        A string's id is its position, counted from 1, or its key in a mapping of ids to texts.
        """
        return list(self._tag(_documents(texts), full_batches))

    def stream(self, texts: Texts, *, prompt: bool = True) -> Iterator[Document]:
        """As `tag`, but it reads and yields as it goes, in bounded memory.

        Args:
            prompt: Read an iterator in another thread, so that no result waits for texts that have yet to come.
                Without this, it is read in the caller's thread, and each batch waits until it is full.
        """
        documents = _documents(texts)
        if prompt and not isinstance(texts, Sized):
            return self._tag_promptly(documents)
        return self._tag(documents, full_batches)

    def tag_table[Table](self, table: Table, column: str = "text", *, id_column: str | None = None) -> Table:
        """Give one row for each mention, in the kind of table given: pandas, Polars, Arrow, datasets or a dict.

        Args:
            column: Holds the texts. Offsets count within a cell, markup included, and an empty cell has no mentions.
            id_column: Becomes `document_id`. By default that is a column such as "id" or "pmid", else the row's
                label in pandas, else its position, counted from 0.
        """
        from hanpane.integrations.tables import tag_table

        return tag_table(self, table, column, id_column)

    def embed(self, texts: Texts) -> list[MentionVectors]:
        """Give Mention2Vec's two vectors for each mention. A string is tagged first; a Document keeps its mentions."""
        return list(self._embed(texts))

    def neighbours(
        self, queries: Texts, corpus: Texts, *, count: int = 5, vector: str = "states", distinct: bool = True
    ) -> list["Neighbours"]:
        """Give, for each mention of the queries, the `count` nearest in the corpus. Both are read as by `embed`.

        Args:
            vector: "states", or "mu", which has one number for each type.
            distinct: Give each name once, whatever its letter case, at its nearest mention.
        """
        from hanpane.tagging.neighbours import neighbours_of

        return neighbours_of(self.embed(queries), self._embed(corpus), count=count, vector=vector, distinct=distinct)

    def close(self) -> None:
        """End the workers now, rather than when this object goes. A later call starts new ones."""
        if workers := self._workers_by_process.pop(os.getpid(), None):
            workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """Caches hash this, so it changes with all that can change a result, and not with use."""
        if self._fingerprint is None:
            raise TypeError("A Tagger of a model in memory cannot be pickled. Save the model, and open its folder.")
        return {"version": __version__, "fingerprint": self._fingerprint, "options": asdict(self._options)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Nothing loads here: a pool whose worker fails to unpickle a task hangs, and a scheduler never tags.
        self._options, self._fingerprint = Options(**state["options"]), state["fingerprint"]
        self._workers_by_process = {}

    @property
    def finder(self) -> Finder:
        return self._engine.finder

    @property
    def stages(self) -> list[Stage]:
        return self._engine.stages

    @cached_property
    def _engine(self) -> Engine:
        return _load_once(self._options, self._fingerprint)

    def _tag(
        self, documents: Iterable[Document], batches: Callable[[Iterable[Piece], int], Iterator[Batch]]
    ) -> Iterator[Document]:
        # A fork inherits the parent's pool but none of its workers.
        workers = self._workers_by_process.setdefault(os.getpid(), Workers(self._engine, self._options))
        pieces = chain.from_iterable(map(pieces_of, documents))
        mentions: list[Mention] = []
        for piece, result in workers.map(batches(pieces, self.finder.runtime.characters_a_batch)):
            if isinstance(result, Document):
                yield result
                continue
            mentions += result
            if piece.document:
                yield self._engine.finish(piece.document, mentions)
                mentions = []

    def _tag_promptly(self, documents: Iterator[Document]) -> Iterator[Document]:
        first = list(islice(documents, 1))
        batches = full_batches if is_bound_to_thread(documents) else prompt_batches
        yield from self._tag(chain(first, documents), batches)

    def _embed(self, texts: Texts) -> Iterator[MentionVectors]:
        runs = groupby(_with_ids(texts), lambda pair: isinstance(pair[1], Document))
        documents = (
            map(_document, run) if has_mentions else self._tag(map(_document, run), full_batches)
            for has_mentions, run in runs
        )
        return embed_mentions(self.finder, chain.from_iterable(documents))


def _documents(texts: Texts) -> Iterator[Document]:
    return (_document(pair) for pair in _with_ids(texts))


def _with_ids(texts: Texts) -> Iterable[tuple[Any, str | Document]]:
    if isinstance(texts, str | bytes | Document):
        raise TypeError("Tagger takes a list of texts. For one text, call tagger.tag([text])[0].")
    is_table = any(hasattr(type(texts), name) for name in ("columns", "column_names"))
    if is_table or (isinstance(texts, Mapping) and not all(isinstance(text, str) for text in texts.values())):
        raise TypeError(
            f"Tagger takes a list of texts, or a mapping of ids to texts, and this {type(texts).__name__} is neither."
            ' For a table, call tagger.tag_table(table, column="NAME").'
        )
    return texts.items() if isinstance(texts, Mapping) else enumerate(texts, 1)


def _document(pair: tuple[Any, str | Document]) -> Document:
    id, text = pair
    if not isinstance(text, str | Document):
        raise TypeError(f"Text {id} is of type {type(text).__name__}; it must be a str or a Document.")
    return Document(str(id), text) if isinstance(text, str) else text
