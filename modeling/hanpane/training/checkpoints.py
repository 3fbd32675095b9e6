"""Checkpoints that survive a kill at any moment, resume exactly, and hold no pickle."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments
from transformers.trainer import TRAINER_STATE_NAME

from hanpane.runtimes.model_folder import reading
from hanpane.runtimes.torch_loading import quiet_transformers

_TENSORS = "optimizer.safetensors"
_SETTINGS = "optimizer.json"


def last_whole_checkpoint(folder: Path) -> Path | None:
    """Trainer writes its state last, so a checkpoint whose state parses is whole."""
    for checkpoint in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        try:
            json.loads((checkpoint / TRAINER_STATE_NAME).read_bytes())
        except (OSError, ValueError):
            continue
        return checkpoint
    return None


class _SeedEachStep(TrainerCallback):
    """With this, no generator has a state to save, and only the first process writes to a checkpoint."""

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **__: Any) -> None:
        torch.manual_seed(hash((args.seed, state.global_step, args.process_index)) % 2**32)


class ResumableTrainer(Trainer):
    """Replaces each of Trainer's pickles with safetensors or JSON."""

    # Trainer declares these as perhaps absent; here they never are.
    processing_class: Any
    optimizer: Any
    lr_scheduler: Any

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.add_callback(_SeedEachStep)

    def _save(self, output_dir: str | None = None, state_dict: dict | None = None) -> None:
        with quiet_transformers():
            self.accelerator.unwrap_model(self.model).save_pretrained(output_dir, state_dict=state_dict)
            self.processing_class.save_pretrained(output_dir)

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        if not self.args.should_save:
            return
        state, scaler = self.optimizer.state_dict(), self.accelerator.scaler
        tensors = {
            f"{number}.{name}": torch.as_tensor(value)
            for number, values in state["state"].items()
            for name, value in values.items()
        }
        save_file(tensors, Path(output_dir, _TENSORS))
        settings = {
            "groups": state["param_groups"],
            "scheduler": self.lr_scheduler.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }
        Path(output_dir, _SETTINGS).write_text(json.dumps(settings))

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        if checkpoint is None:
            return
        state: dict[int, dict[str, torch.Tensor]] = {}
        with reading(Path(checkpoint, _TENSORS)) as path:
            for key, tensor in load_file(path).items():
                number, _, name = key.partition(".")
                state.setdefault(int(number), {})[name] = tensor
        with reading(Path(checkpoint, _SETTINGS)) as path:
            settings = json.loads(path.read_bytes())
        self.optimizer.load_state_dict({"state": state, "param_groups": settings["groups"]})
        self.lr_scheduler.load_state_dict(settings["scheduler"])
        if settings["scaler"]:
            self.accelerator.scaler.load_state_dict(settings["scaler"])

    def _already_handled(self, *_: Any, **__: Any) -> None:
        pass

    _save_scaler = _load_scaler = _save_rng_state = _load_rng_state = _already_handled
