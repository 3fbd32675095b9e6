"""Corpora that come split into words: any CoNLL column file, CoNLL-2003 and OntoNotes."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from datasets import DownloadManager, List, Value

from hanpane.corpora.annotated import ROW_DESCRIPTION, AnnotatedCorpus, PathName, find_file
from hanpane.corpora.publishing import Card
from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.formats import list_inputs, read_documents
from hanpane.formats.context import UNTYPED

_WORDS_DESCRIPTION = (
    f"{ROW_DESCRIPTION} `text` joins the words with spaces and the sentences with newlines. `tokens` are the words, "
    "`words` their `[start, end]` offsets and `ner_tags` their IOB2 tags."
)
CONLL_CARD = Card(
    title="A corpus in CoNLL columns",
    description=_WORDS_DESCRIPTION,
    credit="Not stated.",
    terms="Not stated.",
)
CONLL_2003_CARD = Card(
    title="CoNLL-2003 English",
    description=f"Reuters news with its people, places, organisations and other names. {_WORDS_DESCRIPTION}",
    credit=(
        'Tjong Kim Sang and De Meulder, "Introduction to the CoNLL-2003 Shared Task: Language-Independent Named '
        'Entity Recognition", 2003. The text is from the Reuters Corpus.'
    ),
    terms="The Reuters text is licensed for research, to each user separately.",
    may_redistribute=False,
    license="other",
    language="en",
)
ONTONOTES_CARD = Card(
    title="OntoNotes 5.0 named entities",
    description=f"The named entities of OntoNotes, from its CoNLL-2012 files. {_WORDS_DESCRIPTION}",
    credit='Weischedel et al., OntoNotes Release 5.0 (LDC2013T19); Pradhan et al., "CoNLL-2012 Shared Task", 2012.',
    terms="It needs a licence from the Linguistic Data Consortium.",
    may_redistribute=False,
    license="other",
)


class Conll(AnnotatedCorpus):
    """`splits` gives each split's files or folders. The word comes first on a line, and its tag last."""

    format = "conll"
    extra_features = {  # noqa: RUF012
        "words": List(List(Value("int64"))),
        "tokens": List(Value("string")),
        "ner_tags": List(Value("string")),
    }

    def __init__(self, splits: Mapping[str, PathName | Sequence[PathName]], **kwargs: Any) -> None:
        self.paths = {
            name: [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
            for name, paths in splits.items()
        }
        super().__init__([part for name, paths in self.paths.items() for part in ((name,), *paths)], **kwargs)

    def split_files(self, downloads: DownloadManager) -> Mapping[str, Sequence[Path]]:
        return {
            name: [file for path in paths for file in (list_inputs(path) if path.is_dir() else [path])] or paths
            for name, paths in self.paths.items()
        }

    def documents(self, paths: Sequence[Path]) -> Iterator[Document]:
        """Documents without an id are numbered through the whole split, so that two files' do not share one."""
        count = 0
        for path in paths:
            for number, document in enumerate(read_documents(path, format=self.format, annotated=True), 1):
                count += 1
                yield replace(document, id=str(count)) if document.id == str(number) else document

    def extra_fields(self, document: Document) -> dict[str, Any]:
        words = document.words or []
        starts = [start for start, _ in words]
        tags = ["O"] * len(words)
        for mention in document.mentions:
            first, stop = bisect_left(starts, mention.start), bisect_left(starts, mention.end)
            name = mention.type or UNTYPED
            tags[first:stop] = [f"B-{name}"] + [f"I-{name}"] * (stop - first - 1)
        return {"words": words, "tokens": [document.text[start:end] for start, end in words], "ner_tags": tags}


class Conll2003(Conll):
    """`source` is a folder with eng.train, eng.testa and eng.testb, or with train.txt, valid.txt and test.txt."""

    def __init__(self, source: PathName, **kwargs: Any) -> None:
        names = {
            "train": ("eng.train", "train.txt"),
            "validation": ("eng.testa", "valid.txt", "dev.txt"),
            "test": ("eng.testb", "test.txt"),
        }
        super().__init__({split: find_file(Path(source), *choices) for split, choices in names.items()}, **kwargs)


class OntoNotes(Conll):
    """`source` holds folders named train, development and test, with `*gold_conll` files at any depth.

    Args:
        language: The language to take, where the folders are laid out by language.
        genre: One genre's folder name, such as "nw" for newswire. By default, all.
    """

    def __init__(self, source: PathName, language: str = "english", genre: str | None = None, **kwargs: Any) -> None:
        other_languages = {"arabic", "chinese", "english"} - {language}
        files = {}
        for path in sorted(Path(source).rglob("*gold_conll")):
            folders = set(path.relative_to(source).parent.parts)
            if not folders & other_languages and (genre is None or genre in folders):
                files[path] = folders
        names = {"train": "train", "validation": "development", "test": "test"}
        splits = {split: [path for path in files if name in files[path]] for split, name in names.items()}
        if not any(splits.values()):
            wanted = " ".join(filter(None, (language, genre, "*gold_conll")))
            raise InputError(source, f"there are no {wanted} files under a train, development or test folder here")
        super().__init__({split: paths for split, paths in splits.items() if paths}, **kwargs)
