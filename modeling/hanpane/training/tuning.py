"""What a run does so as to keep what its starting model knew, and to tell whether it gained anything."""

from collections.abc import Sequence
from typing import Any

from hanpane.documents import Document
from hanpane.evaluation.confidence import Confidences
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.skimming import Skimmer
from hanpane.runtimes.torch_loading import load_model
from hanpane.tagging.tagger import Tagger
from hanpane.training.calibration import fitted_temperature
from hanpane.training.comparison import compare
from hanpane.training.inheritance import inherit
from hanpane.training.made_up_text import MadeUpText
from hanpane.training.rehearsal import Rehearsal
from hanpane.training.skimming import widened

# Past this many, further documents add nothing to the variety of the made-up text.
_MOST_DOCUMENTS = 2000


class Tuning:
    def __init__(self, start: ModelFolder, documents: Sequence[Document], weight: float) -> None:
        self.start, self.weight = start, weight
        self.tagger = Tagger(start.path)
        self.inheritance = inherit(start.settings.mention_types, documents, self.tagger.tag(documents))

    def completed(self, documents: list[Document]) -> list[Document]:
        """Where the user does not mark what the model finds, its own answers stand."""
        if not self.inheritance.unmarked:
            return documents
        return list(map(self.inheritance.completed, documents, self.tagger.stream(documents)))

    def rehearsal(self, completed: Sequence[Document]) -> Rehearsal:
        sample = completed[:: len(completed) // _MOST_DOCUMENTS + 1]
        text = MadeUpText(sample, self.tagger.tag(sample), self.tagger)
        return Rehearsal(load_model(self.start), self.inheritance, text, self.tagger.finder.lexicon, self.weight)

    def skimmer(self, documents: Sequence[Document]) -> Skimmer | None:
        """Names of a novel type are made of words that were ordinary, so with one the model reads everything."""
        finder = self.tagger.finder
        if finder.skimmer is None or self.inheritance.novel:
            return None
        return widened(finder.skimmer, documents, finder.lexicon)

    def temperature(self, tagged: list[Document], held_out: list[Document], earlier: float) -> float:
        confidences = Confidences.collect(tagged, self.completed(held_out))
        return fitted_temperature(confidences, earlier) if confidences else earlier

    def compared(self, tagged: list[Document], gold: list[Document]) -> list[dict[str, Any]]:
        return compare(self.tagger.tag(gold), tagged, gold, self.inheritance)
