"""The dataset of paraphrase pairs, built from any text and a synonym source."""

from collections.abc import Iterator, Sequence
from os import PathLike, urandom
from typing import Any

from datasets import DatasetInfo, DownloadManager, Features, GeneratorBasedBuilder, List, Split, SplitGenerator, Value

from hanpane.corpora.paraphrase_pairs import COLUMNS, paraphrase_pairs
from hanpane.corpora.publishing import Card
from hanpane.errors import HanpaneError
from hanpane.formats import read_documents
from hanpane.indexing.sources import read_records

CARD = Card(
    title="Chemical paraphrase pairs",
    description=(
        "Sentences whose compounds were found by longest dictionary match and swapped, with no human check. `spans` "
        "are the [start, end] of the names in `text`. `same_compound` (+P) has `synonyms` in their places, and "
        "`random_compound` (-P) has `random_names`."
    ),
    credit=(
        'The method is from Watanabe et al., "Multi-Task Learning for Chemical Named Entity Recognition with Chemical '
        'Compound Paraphrasing", EMNLP-IJCNLP 2019.'
    ),
    terms="The sentences keep the copyright of their texts, and the names the terms of their source.",
    may_redistribute=False,
    task="text-generation",
)


class Paraphrases(GeneratorBasedBuilder):
    """
    Args:
        text: Files or folders, in any format that hanpane reads.
        synonyms: PubChem's CID-Synonym file, or other synonym sources.
        held_out: The share of compounds to leave out, for testing.
    """

    def __init__(
        self,
        text: Sequence[str | PathLike[str]],
        synonyms: Sequence[str | PathLike[str]],
        *,
        count: int = 100_000,
        seed: int = 0,
        held_out: float = 0.0,
        **kwargs: Any,
    ) -> None:
        if count < 1 or not 0 <= held_out < 1:
            raise HanpaneError("the count of pairs must be positive, and the held-out share from 0 to below 1")
        self.text, self.synonyms = list(text), list(synonyms)
        self.settings: dict[str, Any] = {"count": count, "seed": seed, "held_out": held_out}
        # The cache cannot know whether the files changed, so no run uses another's rows.
        super().__init__(config_name=urandom(8).hex(), **kwargs)

    def _info(self) -> DatasetInfo:
        features = {"id": Value("string"), "text": Value("string"), "spans": List(List(Value("int32")))}
        for names, text in COLUMNS.values():
            features |= {names: List(Value("string")), text: Value("string")}
        return DatasetInfo(features=Features(features))

    def _split_generators(self, dl_manager: DownloadManager) -> list[SplitGenerator]:
        return [SplitGenerator(Split.TRAIN)]

    def _generate_examples(self) -> Iterator[tuple[int, dict[str, Any]]]:
        documents = (document for path in self.text for document in read_documents(path))
        yield from enumerate(paraphrase_pairs(documents, read_records(self.synonyms), **self.settings))
