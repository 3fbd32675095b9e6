"""From trained weights to a folder that is ready for tagging and for the Hub."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hanpane.documents import Document
from hanpane.models.character_lm import StateCache
from hanpane.models.tokenization import HanPaNETokenizer
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.export import can_export, export
from hanpane.runtimes.model_folder import CONFIG_FILE, ModelFolder
from hanpane.runtimes.torch_loading import quiet_transformers
from hanpane.training.card import write_card
from hanpane.training.comparison import heading, table, verdict
from hanpane.training.recipe import Card, Source
from hanpane.training.record import measure, write_record


def save_model(
    folder: Path, model: WordTaggerForTokenClassification, tokenizer: HanPaNETokenizer, *, as_fp16: bool = False
) -> None:
    """Write the weights, tokenizer, code and ONNX export."""
    weights = {name: tensor.half() if as_fp16 else tensor for name, tensor in model.state_dict().items()}
    with quiet_transformers():
        model.save_pretrained(folder, state_dict=weights)
        tokenizer.save_pretrained(folder)
    # safetensors makes its files readable by their owner alone, whatever the umask.
    for path in folder.glob("*.safetensors"):
        path.chmod((folder / CONFIG_FILE).stat().st_mode)
    if can_export(ModelFolder(folder)):
        export(folder)


def describe_model(
    folder: Path,
    card: Card,
    record: dict[str, Any],
    scored: Sequence[tuple[str, Source, Sequence[Document]]],
    cache: StateCache | None = None,
) -> None:
    """Score the model on each (split, source, documents), and write its record and its card."""
    record = {**record, "results": measure(folder, scored, cache)}
    for row in record["results"]:
        typed = f", typed F1 {row['typed_f1']:.2f}" if "typed_f1" in row else ""
        print(f"{row['name']} ({row['split']}, {row['documents']:,} documents): untyped F1 {row['f1']:.2f}{typed}")
    if comparison := record.get("comparison"):
        rows = ("".join(f"{cell:>10}" for cell in figures) + f"  {types}" for *figures, types in table(comparison))
        print(heading(comparison), *rows, verdict(comparison), sep="\n")
    write_record(folder, record)
    write_card(folder, card, record)
