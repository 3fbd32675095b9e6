"""transformers' Trainer, evaluating on character spans as users will."""

from random import Random
from typing import Any

from accelerate.utils import gather_object

from hanpane.documents import Document
from hanpane.evaluation.scores import score_spans, spans_of
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.skimming import Skimmer
from hanpane.tagging.finder import Finder
from hanpane.tagging.tagger import Tagger
from hanpane.training.checkpoints import ResumableTrainer
from hanpane.training.rehearsal import Rehearsal


class TaggerTrainer(ResumableTrainer):
    """Its `eval_dataset` is a list of annotated documents."""

    eval_dataset: Any

    def __init__(
        self,
        *,
        rehearsal: Rehearsal | None = None,
        skimmer: Skimmer | None = None,
        sums_loss: bool = False,
        **arguments: Any,
    ) -> None:
        super().__init__(**arguments)
        self.rehearsal, self.skimmer, self.sums_loss = rehearsal, skimmer, sums_loss

    @property
    def tagging_model(self) -> WordTaggerForTokenClassification:
        return self.accelerator.unwrap_model(self.model)

    def tag(self, documents: list[Document]) -> list[Document]:
        finder = Finder.from_torch(self.tagging_model.eval(), self.processing_class.lexicon)
        finder.skimmer = self.skimmer
        return Tagger(finder, threads=1).tag(documents)

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        loss: Any = super().compute_loss(model, inputs, *args, **kwargs)
        if self.rehearsal is not None:
            random = Random(f"{self.args.seed} {self.state.global_step} {int(inputs['input_ids'].sum())}")
            with self.accelerator.autocast():
                loss = loss + self.rehearsal.loss(self.tagging_model, inputs["input_ids"].numel(), random)
        return loss * inputs["attention_mask"].sum() if self.sums_loss else loss

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: list[str] | None = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        documents = self.eval_dataset if eval_dataset is None else eval_dataset
        mine = documents[self.args.process_index :: self.args.world_size]
        pairs = gather_object(list(zip(map(spans_of, self.tag(mine)), map(spans_of, mine), strict=True)))
        scores = score_spans((found for found, _ in pairs), (gold for _, gold in pairs))
        values = {
            "precision": scores.untyped.precision,
            "recall": scores.untyped.recall,
            "untyped_f1": scores.untyped.f1,
            "typed_f1": scores.typed.f1,
            "documents": len(pairs),
        }
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in values.items()}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics
