"""transformers' token-classification pipeline, running through Tagger for these models and unchanged for others."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch
from transformers import PreTrainedModel
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.pipelines.token_classification import AggregationStrategy

from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.pipeline import MentionPipeline
from hanpane.runtimes.loading import load_runtime
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.settings import Settings
from hanpane.runtimes.torch_loading import quiet_transformers
from hanpane.runtimes.torch_runtime import TorchRuntime
from hanpane.tagging.finder import Finder
from hanpane.tagging.tagger import Tagger

_TASK = "token-classification"


class TaggerPipeline(MentionPipeline):
    """Whole mentions come from Tagger, with its windows and abbreviations. It does its own batching."""

    tokenizer: Any
    _made: tuple[object, Tagger] | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """transformers would move the model to any GPU, and none has been measured to be faster than the export."""
        if kwargs.get("device") is None and getattr(kwargs["model"], "hf_device_map", None) is None:
            kwargs["device"] = kwargs["model"].device
        super().__init__(*args, **kwargs)

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        options = {name: value for name, value in kwargs.items() if name not in ("batch_size", "num_workers")}
        preprocess, _, postprocess = self._sanitize_parameters(**options)
        settings = {**self._preprocess_params, **self._postprocess_params, **preprocess, **postprocess}
        by_word = settings.get("aggregation_strategy", AggregationStrategy.NONE) == AggregationStrategy.NONE
        if by_word or settings.get("is_split_into_words") or settings.get("offset_mapping"):
            return super().__call__(inputs, **kwargs)

        tagger = self._tagger()
        documents = tagger.stream([inputs] if isinstance(inputs, str) else inputs)
        results = (_entities(document, settings.get("ignore_labels") or ()) for document in documents)
        if isinstance(inputs, str):
            return next(results)
        return list(results) if isinstance(inputs, list | tuple) else results

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_made": None}

    @torch.no_grad()
    def _tagger(self) -> Tagger:
        """Kept across calls, until the model is trained, moved or given other settings."""
        model, lexicon = self.model.eval(), self.tokenizer.lexicon
        settings = Settings.from_config(vars(model.config))
        state = model.device, model.dtype, settings, [float(weights.sum()) for weights in model.parameters()]
        if self._made is None or self._made[0] != state:
            folder = _folder_with_weights(self.tokenizer.folder, model)
            if folder and model.device.type == "cpu" and folder.has_current_export():
                runtime, threads = load_runtime(folder, lexicon, "onnx", "cpu"), None
            else:
                runtime, threads = TorchRuntime(model, lexicon), 1
            finder = Finder(settings, lexicon, runtime, folder.skimmer() if folder else None)
            self._made = state, Tagger(finder, threads=threads)
        return self._made[1]


def _folder_with_weights(path: Path | None, model: PreTrainedModel) -> ModelFolder | None:
    """A folder's export and skimmer hold for a model only while it has exactly the weights there."""
    with suppress(InputError):
        if folder := path and ModelFolder(path):
            pairs = ((torch.tensor(folder.tensor(name)), weights) for name, weights in model.state_dict().items())
            return folder if all(stored.to(own).equal(own) for stored, own in pairs) else None
    return None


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
