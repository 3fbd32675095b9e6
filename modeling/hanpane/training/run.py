"""One training run, from a recipe to a model folder."""

import gc
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from transformers import TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from hanpane.training.collator import TaggingCollator
from hanpane.training.noise import add_noise
from hanpane.training.rare import RareHider
from hanpane.training.recipe import Recipe
from hanpane.training.setup import starting_point
from hanpane.training.sources import load_source
from hanpane.training.trainer import TaggerTrainer
from hanpane.training.windows import SourceWindows, TrainingWindows


def train(recipe: Recipe) -> None:
    arguments = _training_arguments(recipe)
    set_seed(arguments.seed)
    sources = [load_source(source) for source in recipe.train]
    validation = load_source(recipe.validation) if recipe.validation else None
    model, tokenizer = starting_point(recipe, sources)
    gc.freeze()  # or each collection walks millions of mentions

    streams = [SourceWindows(source, tokenizer.lexicon, recipe.window_words, arguments.seed) for source in sources]
    total = sum(stream.windows_an_epoch for stream in streams)
    shares = [
        stream.windows_an_epoch / total if source.share is None else source.share
        for source, stream in zip(recipe.train, streams, strict=True)
    ]
    windows_a_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    windows = TrainingWindows(
        streams, shares, arguments.max_steps * windows_a_step, partial(add_noise, noise=recipe.noise), arguments.seed
    )
    hide_rare = RareHider(chain(*sources), tokenizer.lexicon, recipe.rare_unknown) if recipe.rare_unknown else None
    trainer = TaggerTrainer(
        model=model,
        args=arguments,
        train_dataset=windows,
        eval_dataset=validation,
        processing_class=tokenizer,
        data_collator=TaggingCollator(tokenizer.lexicon, model.config.mention_types, recipe.window_words, hide_rare),
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(arguments.output_dir))
    if trainer.is_world_process_zero():
        model.save_pretrained(recipe.output_dir)
        tokenizer.save_pretrained(recipe.output_dir)


def _training_arguments(recipe: Recipe) -> TrainingArguments:
    defaults = {
        "output_dir": str(Path(recipe.output_dir, "checkpoints")),
        "use_cpu": not torch.accelerator.is_available(),
        "train_sampling_strategy": "sequential",
        "remove_unused_columns": False,
        "save_total_limit": 2,
        "report_to": ["tensorboard"],
    }
    if recipe.validation:
        defaults |= {"eval_strategy": "steps", "load_best_model_at_end": True, "metric_for_best_model": "untyped_f1"}
    return TrainingArguments(**{**defaults, **recipe.training})
