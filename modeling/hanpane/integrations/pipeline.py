"""transformers' token-classification pipeline, running through Tagger for these models and unchanged for others."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

from transformers.pipelines import PIPELINE_REGISTRY
from transformers.pipelines.token_classification import AggregationStrategy

from hanpane.documents import Document
from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.pipeline import MentionPipeline
from hanpane.runtimes.torch_loading import quiet_transformers
from hanpane.tagging.finder import Finder
from hanpane.tagging.tagger import Tagger

_TASK = "token-classification"


class TaggerPipeline(MentionPipeline):
    """Whole mentions come from Tagger, with its windows and abbreviations. It does its own batching."""

    tokenizer: Any

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        options = {name: value for name, value in kwargs.items() if name not in ("batch_size", "num_workers")}
        preprocess, _, postprocess = self._sanitize_parameters(**options)
        settings = {**self._preprocess_params, **self._postprocess_params, **preprocess, **postprocess}
        by_word = settings.get("aggregation_strategy", AggregationStrategy.NONE) == AggregationStrategy.NONE
        if by_word or settings.get("is_split_into_words") or settings.get("offset_mapping"):
            return super().__call__(inputs, **kwargs)

        tagger = Tagger(Finder.from_torch(self.model.eval(), self.tokenizer.lexicon), threads=1)
        documents = tagger.stream([inputs] if isinstance(inputs, str) else inputs)
        results = (_entities(document, settings.get("ignore_labels") or ()) for document in documents)
        if isinstance(inputs, str):
            return next(results)
        return list(results) if isinstance(inputs, list | tuple) else results


def _entities(document: Document, ignored: Iterable[str]) -> list[dict[str, Any]]:
    return [
        {"entity_group": m.type, "score": m.score, "word": m.text, "start": m.start, "end": m.end}
        for m in document.mentions
        if m.type not in ignored
    ]


def register_pipeline() -> None:
    """transformers' registry has one class for each task, so this one hands other models to the class it found."""
    _, task, _ = PIPELINE_REGISTRY.check_task(_TASK)
    # Newer releases hold the name of the class there, and older ones the class.
    previous = resolve_name(task["impl"]) if isinstance(task["impl"], str) else task["impl"]

    class ByModel(previous):  # type: ignore[misc, valid-type]
        def __new__(cls, *args: Any, **kwargs: Any) -> Any:
            model_type = getattr(getattr(kwargs.get("model"), "config", None), "model_type", None)
            is_ours = model_type in (HanPaNEConfig.model_type, Mention2VecConfig.model_type)
            return (TaggerPipeline if is_ours else previous)(*args, **kwargs)

    with quiet_transformers():
        PIPELINE_REGISTRY.register_pipeline(_TASK, ByModel, task["pt"], task["default"], task["type"])
