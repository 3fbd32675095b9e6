"""Loading a model folder into torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoModelForTokenClassification
from transformers.utils import logging

from hanpane.errors import InputError
from hanpane.models.tags import bio_labels
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.model_folder import WEIGHTS_FILE, ModelFolder
from hanpane.runtimes.registry import register_models


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide the progress bars and reports of loading and saving."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def load_model(folder: ModelFolder, device: str = "cpu") -> WordTaggerForTokenClassification:
    """Load every weight or fail. On an accelerator the model runs in half precision."""
    register_models()
    options: dict[str, Any] = {"use_safetensors": True, "trust_remote_code": False, "ignore_mismatched_sizes": True}
    options["disable_mmap"] = True  # Windows cannot move or remove a mapped file
    with quiet_transformers():
        model, report = AutoModelForTokenClassification.from_pretrained(
            folder.path, dtype=torch.float32 if device == "cpu" else torch.float16, output_loading_info=True, **options
        )
    if faulty := sorted([*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]):
        raise InputError(folder.path / WEIGHTS_FILE, f"{faulty[0]} is missing or not of the size in the config")
    # The package's own training numbers labels in the network's order, whatever order the model was saved with.
    labels = bio_labels(model.config.mention_types)
    model.config.id2label, model.config.label2id = dict(enumerate(labels)), {x: n for n, x in enumerate(labels)}
    return model.to(device).eval()
