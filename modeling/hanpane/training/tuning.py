"""What a run does so as to keep what its starting model knew, and to tell whether it gained anything."""

from collections.abc import Sequence
from typing import Any

from hanpane.documents import Document
from hanpane.evaluation.confidence import Confidences
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.torch_loading import load_model
from hanpane.tagging.finder import Finder
from hanpane.tagging.tagger import Tagger
from hanpane.training.calibration import fitted_temperature
from hanpane.training.comparison import compare
from hanpane.training.inheritance import inherit
from hanpane.training.made_up_text import MadeUpText
from hanpane.training.rehearsal import Rehearsal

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

    def temperature(self, model: WordTaggerForTokenClassification, held_out: list[Document]) -> float:
        confidences = Confidences.collect(self._tagged(model, held_out), self.completed(held_out))
        return fitted_temperature(confidences, model.config.temperature) if confidences else model.config.temperature

    def compared(self, model: WordTaggerForTokenClassification, gold: list[Document]) -> list[dict[str, Any]]:
        return compare(self.tagger.tag(gold), self._tagged(model, gold), gold, self.inheritance)

    def _tagged(self, model: WordTaggerForTokenClassification, documents: list[Document]) -> list[Document]:
        return Tagger(Finder.from_torch(model.eval(), self.tagger.finder.lexicon), threads=1).tag(documents)
