"""Checkpoints that survive a kill at any moment, resume exactly, and hold no pickle."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save_file
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments
from transformers.trainer import TRAINER_STATE_NAME

from hanpane.errors import InputError
from hanpane.runtimes.model_folder import reading
from hanpane.runtimes.torch_loading import quiet_transformers

_TENSORS = "optimizer.safetensors"
_SETTINGS = "optimizer.json"
_PICKLES = (".bin", ".pt", ".pth")


def last_whole_checkpoint(folder: Path) -> Path | None:
    """Trainer writes its state last, so a checkpoint whose state parses is whole."""
    for path in folder.glob("checkpoint-*/*"):
        if path.suffix in _PICKLES:  # Trainer would load it
            raise InputError(path, "no checkpoint of hanpane's holds a pickle; remove this file")
    for checkpoint in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        try:
            json.loads((checkpoint / TRAINER_STATE_NAME).read_bytes())
        except (OSError, ValueError):
            continue
        return checkpoint
    return None


class ResumableTrainer(Trainer):
    """Its arguments need `save_only_model`: it saves the rest without pickles."""

    # Trainer declares these as perhaps absent; here they never are.
    processing_class: Any
    optimizer: Any
    lr_scheduler: Any

    def run(self, checkpoint: Path | None) -> None:
        self.add_callback(_Resuming(self, checkpoint))
        self.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)

    def save_model(self, output_dir: Any = None, *_: Any, **__: Any) -> None:
        if not self.args.should_save:
            return
        with quiet_transformers():
            self.accelerator.unwrap_model(self.model).save_pretrained(output_dir)
            self.processing_class.save_pretrained(output_dir)
        self.save_optimizer(Path(output_dir))

    def save_optimizer(self, checkpoint: Path) -> None:
        state, scaler = self.optimizer.state_dict(), self.accelerator.scaler
        tensors = {
            f"{number}.{name}": torch.as_tensor(value)
            for number, values in state["state"].items()
            for name, value in values.items()
        }
        save_file(tensors, checkpoint / _TENSORS)
        settings = {
            "groups": state["param_groups"],
            "scheduler": self.lr_scheduler.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }
        (checkpoint / _SETTINGS).write_text(json.dumps(settings))

    def load_optimizer(self, checkpoint: Path) -> None:
        state: dict[int, dict[str, torch.Tensor]] = {}
        with reading(checkpoint / _TENSORS) as path:
            # The optimizer keeps these very tensors, and Windows cannot remove a file that they map.
            for key, tensor in load(path.read_bytes()).items():
                number, _, name = key.partition(".")
                state.setdefault(int(number), {})[name] = tensor
        with reading(checkpoint / _SETTINGS) as path:
            settings = json.loads(path.read_bytes())
        self.optimizer.load_state_dict({"state": state, "param_groups": settings["groups"]})
        self.lr_scheduler.load_state_dict(settings["scheduler"])
        if settings["scaler"]:
            self.accelerator.scaler.load_state_dict(settings["scaler"])


class _Resuming(TrainerCallback):
    def __init__(self, trainer: ResumableTrainer, checkpoint: Path | None) -> None:
        self.trainer, self.checkpoint = trainer, checkpoint

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        if self.checkpoint:
            self.trainer.load_optimizer(self.checkpoint)

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, *_: Any, **__: Any) -> None:
        """With this, no generator has a state to save, and only the first process writes to a checkpoint."""
        # torch.manual_seed records a stack trace for each kind of device that is not in use.
        seed = torch.default_generator.manual_seed if args.use_cpu else torch.manual_seed
        seed(hash((args.seed, state.global_step, args.process_index)) % 2**32)
