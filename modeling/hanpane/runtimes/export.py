"""Exporting a model's own torch modules as the three ONNX graphs that the fast runtime runs."""

import json
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike

import torch
from torch import Tensor, nn

from hanpane.errors import InputError
from hanpane.formats import atomic_write
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.int8_lstm import Int8BiLSTM
from hanpane.runtimes.model_folder import EXPORT_FOLDER, EXPORT_RECORD, ModelFolder
from hanpane.runtimes.torch_loading import load_model


class _Graph(nn.Module):
    def __init__(self, model: nn.Module, function: Callable[..., object]) -> None:
        super().__init__()
        self.model, self.function = model, function

    def forward(self, *inputs: Tensor) -> object:
        return self.function(*inputs)


def can_export(folder: ModelFolder) -> bool:
    """Character language models read the whole sentence, and run in torch only."""
    return not folder.config.get("lm_hidden_size")


def export(path: str | PathLike[str]) -> None:
    """Write the folder `onnx` into a model's folder."""
    folder = ModelFolder(path)
    if not can_export(folder):
        raise InputError(folder.path, "a model with character language models cannot be exported; it runs on torch")
    model = load_model(folder).requires_grad_(False)
    _use_int8(model)
    encoder, config = model.model.encoder, model.config

    def words(embeddings: Tensor, char_ids: Tensor) -> Tensor:
        return encoder.join(embeddings, encoder.spell(char_ids))

    def context(vectors: Tensor, lengths: Tensor, spacing_ids: Tensor, name_places: Tensor) -> tuple[Tensor, Tensor]:
        states = encoder.contextualise(vectors, lengths, spacing_ids, name_places)
        return model.emitter(states), states

    def ids(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.int64)

    size = config.word_projection_size or config.word_embedding_size + 2 * config.char_hidden_size
    # Each example comes with the number of its leading axes that vary.
    graphs: dict[str, tuple[Callable[..., object], list[tuple[Tensor, int]]]] = {
        "words": (words, [(torch.zeros(3, config.word_embedding_size), 1), (ids(3, 5), 2)]),
        "context": (
            context,
            [(torch.zeros(5, 3, size), 2), (ids(3), 1), (ids(5, 3), 2), (ids(5, 3, config.num_name_lists), 2)],
        ),
    }
    if model.typer is not None:
        graphs["spans"] = model.typer, [(torch.zeros(7, 2 * config.hidden_size), 1), (ids(3, 5), 2), (ids(3), 1)]

    target = folder.path / EXPORT_FOLDER
    (target / EXPORT_RECORD).unlink(missing_ok=True)  # written last, it vouches for the rest
    for name, (function, examples) in graphs.items():
        with atomic_write(target / f"{name}.onnx") as file:
            file.write(_to_onnx(_Graph(model, function), examples))
    with atomic_write(target / EXPORT_RECORD) as file:
        file.write(json.dumps(folder.export_record(), indent=2).encode() + b"\n")


def _use_int8(model: WordTaggerForTokenClassification) -> None:
    encoder = model.model.encoder
    bound = 1.0 if encoder.projection else max(1.0, float(encoder.word_embeddings.weight.abs().max()))
    char_bound = float(encoder.char_embeddings.weight.abs().max())
    encoder.set_submodule("char_lstm", Int8BiLSTM(encoder.char_lstm, input_bound=char_bound))
    encoder.layers = nn.ModuleList(
        Int8BiLSTM(layer, input_bound=1.0 if number else bound) for number, layer in enumerate(encoder.layers)
    )
    if model.typer is not None:
        model.set_submodule("typer.lstm", Int8BiLSTM(model.typer.lstm))


def _to_onnx(graph: _Graph, examples: list[tuple[Tensor, int]]) -> bytes:
    axes = tuple(dict.fromkeys(range(count), torch.export.Dim.DYNAMIC) for _, count in examples)
    with _quietly():
        program = torch.onnx.export(
            graph.eval(), tuple(tensor for tensor, _ in examples), dynamic_shapes=(axes,), verbose=False
        )
    assert program is not None
    proto = program.model_proto
    # The exporter's notes hold stack traces, and with them the paths of the machine that it ran on.
    body = proto.graph
    for part in (body, *body.node, *body.input, *body.output, *body.value_info, *body.initializer):
        del part.metadata_props[:]
    return proto.SerializeToString()


@contextmanager
def _quietly() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
