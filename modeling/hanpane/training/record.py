"""`training.json`: what a run used and what it scored. A model's card is made from it."""

import dataclasses
import json
import platform
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any

import torch
from transformers import TrainingArguments

from hanpane import Tagger, __version__
from hanpane.documents import Document
from hanpane.evaluation.scores import score_documents
from hanpane.models.character_lm import StateCache
from hanpane.runtimes.model_folder import RECORD_FILE, reading
from hanpane.runtimes.torch_runtime import TorchRuntime
from hanpane.training.arguments import precision_of
from hanpane.training.recipe import Recipe, Source

_FORMAT_VERSION = 1
# These say what happens to the finished model, and do not change it.
_AFTERWARDS = ("output_dir", "overwrite", "test", "card", "push")


def recipe_fields(recipe: Recipe) -> dict[str, Any]:
    return {name: value for name, value in dataclasses.asdict(recipe).items() if name not in _AFTERWARDS}


def make_record(recipe: Recipe, sources: Sequence[Sequence[Document]], arguments: TrainingArguments) -> dict[str, Any]:
    on_cpu = arguments.device.type == "cpu"
    return {
        "format_version": _FORMAT_VERSION,
        "hanpane": __version__,
        "data": [describe(source, documents) for source, documents in zip(recipe.train, sources, strict=True)],
        "recipe": _for_the_public(recipe_fields(recipe)),
        "hardware": f"{platform.machine()} CPU" if on_cpu else torch.cuda.get_device_name(),
        "processes": arguments.world_size,
        "precision": precision_of(arguments),
        "steps": arguments.max_steps,
        "started_from": read_record(recipe.starting_model.path) if recipe.starting_model else None,
        "results": [],
    }


def describe(source: Source, documents: Sequence[Document]) -> dict[str, Any]:
    return {
        "name": source.name or ", ".join(PurePath(path).name for path in source.paths),
        "documents": len(documents),
        "mentions": sum(len(document.mentions) for document in documents),
        **{field: getattr(source, field) for field in ("credit", "terms", "labelled_by")},
    }


def measure(
    folder: Path, sets: Sequence[tuple[str, Source, Sequence[Document]]], cache: StateCache | None = None
) -> list[dict[str, Any]]:
    """Score the model as users will run it. Each set is (split, source, documents)."""
    tagger = Tagger(folder)
    if isinstance(runtime := tagger.finder.runtime, TorchRuntime) and runtime.model.model.strings is not None:
        runtime.model.model.strings.cache = cache
    results = []
    for split, source, documents in sets:
        scores = score_documents(tagger.tag(documents), documents)
        figures = {"precision": scores.untyped.precision, "recall": scores.untyped.recall, "f1": scores.untyped.f1}
        if any(mention.type for document in documents for mention in document.mentions):
            figures["typed_f1"] = scores.typed.f1
        percentages = {name: round(100 * value, 2) for name, value in figures.items()}
        results.append({"split": split, **describe(source, documents), **percentages})
    return results


def read_record(folder: Path) -> dict[str, Any] | None:
    with reading(folder / RECORD_FILE) as path:
        return json.loads(path.read_bytes()) if path.exists() else None


def write_record(folder: Path, record: dict[str, Any]) -> None:
    (folder / RECORD_FILE).write_text(json.dumps(record, indent=2, default=str) + "\n")


def _for_the_public(value: Any) -> Any:
    """Leave out what is unset, and the folders of absolute paths, which can name people and projects."""
    if isinstance(value, dict):
        return {key: _for_the_public(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return list(map(_for_the_public, value))
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value
