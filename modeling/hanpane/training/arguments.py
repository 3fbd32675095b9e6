"""A recipe's `training` section as transformers' arguments, in a precision that the hardware can run."""

import os
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments

from hanpane.errors import HanpaneError
from hanpane.runtimes.torch_runtime import cpu_has_bf16
from hanpane.training.recipe import Recipe


def training_arguments(recipe: Recipe, checkpoints: Path) -> TrainingArguments:
    use_cpu = recipe.training.get("use_cpu", not torch.cuda.is_available())
    named = [name for name in ("bf16", "fp16") if recipe.training.get(name)]
    precision = choose_precision(named[0] if named else recipe.precision, use_cpu)
    defaults: dict[str, Any] = {"use_cpu": use_cpu, "save_total_limit": 2, "ddp_find_unused_parameters": False}
    if recipe.validation or recipe.hold_out:
        defaults |= {"eval_strategy": "steps", "load_best_model_at_end": True, "metric_for_best_model": "untyped_f1"}
    fixed = {
        "output_dir": str(checkpoints),
        "train_sampling_strategy": "sequential",  # the windows shuffle themselves
        "remove_unused_columns": False,
        "save_only_model": True,  # ResumableTrainer saves the rest
        "bf16": precision == "bf16",
        "fp16": precision == "fp16",
    }
    try:
        return TrainingArguments(**{**defaults, **recipe.training, **fixed})
    except (ValueError, TypeError) as error:
        raise HanpaneError(f"in the recipe's training section: {' '.join(str(error).split())}") from error


def choose_precision(asked: str, on_cpu: bool) -> str:
    """What `accelerate launch --mixed_precision` asks for comes before the recipe's own choice."""
    launched = os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
    asked = asked if launched == "no" else launched
    if on_cpu:
        usable = ["bf16", "fp32"] if cpu_has_bf16() else ["fp32"]
    else:
        # cuDNN's LSTM is at its fastest in fp16.
        usable = ["fp16", *["bf16"] * torch.cuda.is_bf16_supported(including_emulation=False), "fp32"]
    if asked != "auto" and asked not in usable:
        hardware = "CPU" if on_cpu else "GPU"
        raise HanpaneError(f"this {hardware} cannot train these models in {asked}; use {' or '.join(usable)}")
    return usable[0] if asked == "auto" else asked


def precision_of(arguments: TrainingArguments) -> str:
    return "bf16" if arguments.bf16 else "fp16" if arguments.fp16 else "fp32"
