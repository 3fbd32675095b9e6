"""The entry class."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike

from hanpane import DEFAULT_MODEL
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.tagging.embedding import MentionVectors, embed_mentions
from hanpane.tagging.finder import Finder, Passage, batches, passages_of
from hanpane.tagging.parallel import MOST_THREADS, available_cores, in_processes, in_threads
from hanpane.tagging.stages import make_stages


class Tagger:
    """Finds mentions in texts of any length.

    Args:
        model: A model's folder, or its id on the Hugging Face Hub. The bundled chemical model is the default.
        revision: The branch, tag or commit of a model on the Hub.
        link: Give each mention its identifiers, preferred name, InChIKey and SMILES.
        index: A folder that `hanpane index` wrote, to link with in place of the bundled index. It implies `link`.
        dictionary: Your own list of compounds, whose names are found and linked first. It implies `link`.
        threshold: Leave out mentions whose confidence is below this.
        two_letter_abbreviations: Carry a definition such as "dopamine (DA)" through the document even where the
            model doubts it. By default this follows the corpus that the model was trained on.
        runtime: "onnx" (int8, on the CPU) or "torch". "auto" takes the fastest that the model and machine allow.
        device: "cpu", or a torch device such as "cuda:1". "auto" takes a GPU if there is one.
        threads: How many batches to work on at once. The default suits the runtime and the machine.
        processes: Run the ONNX export in this many processes instead, which pays on more than four cores. As with any
            use of multiprocessing, the calling script needs its `if __name__ == "__main__":`.
    """

    def __init__(
        self,
        model: str | PathLike[str] | Finder = DEFAULT_MODEL,
        *,
        revision: str | None = None,
        link: bool = False,
        index: str | PathLike[str] | None = None,
        dictionary: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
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
        folder = None
        if isinstance(model, Finder):
            self.finder = model
        else:
            folder = ModelFolder(model, revision) if revision else ModelFolder(model)
            self.finder = Finder.load(folder, runtime, device)
        # Torch on a CPU already spreads each call over the cores.
        threads = threads or (1 if self.finder.runtime.kind == "torch-cpu" else min(available_cores(), MOST_THREADS))
        self._find_all = partial(in_threads, self.finder, count=threads)
        if folder and processes > 1 and self.finder.runtime.kind == "onnx":
            self._find_all = partial(in_processes, self.finder, folder.path.resolve(), count=processes)
        self.stages = make_stages(
            self.finder.settings,
            link=link,
            index=index,
            dictionary=dictionary,
            threshold=threshold,
            two_letter_abbreviations=two_letter_abbreviations,
        )

    def tag(self, texts: Iterable[str | Document]) -> list[Document]:
        """Give one new document for each text, in order. A string's id is its position, counted from 1."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """As `tag`, but it reads and yields as it goes, in bounded memory."""
        if isinstance(texts, str | bytes | Document):
            raise TypeError("Tagger takes a list of texts. For one text, call tagger.tag([text])[0].")
        return self._stream(texts)

    def embed(self, documents: Iterable[Document]) -> list[MentionVectors]:
        """Give Mention2Vec's two vectors for each mention of documents that are tagged or annotated."""
        return list(embed_mentions(self.finder, documents))

    def _stream(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        waiting: deque[tuple[Document, int]] = deque()

        def passages() -> Iterator[Passage]:
            for number, text in enumerate(texts, 1):
                document = Document(str(number), text) if isinstance(text, str) else text
                if not isinstance(document, Document):
                    raise TypeError(f"Text {number} is of type {type(text).__name__}; it must be a str or a Document.")
                parts = list(passages_of(document))
                waiting.append((document, len(parts)))
                yield from parts

        work = batches(passages(), self.finder.runtime.characters_a_batch)
        found = chain.from_iterable(self._find_all(work))
        for mentions in found:
            document, count = waiting.popleft()
            for _ in range(count - 1):
                mentions += next(found)
            yield self._finish(document, mentions)

    def _finish(self, source: Document, mentions: list[Mention]) -> Document:
        document = replace(source, mentions=mentions)
        for stage in self.stages:
            document = stage(document)
        return document
