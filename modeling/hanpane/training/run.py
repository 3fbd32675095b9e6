"""One training run, from a recipe to a model folder."""

import gc
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from transformers import TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from hanpane.corpora.replacement import virtual_examples
from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.linking.sources import read_records
from hanpane.models.character_lm import StateCache
from hanpane.models.lexicon import Lexicon
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.training.collator import TaggingCollator
from hanpane.training.noise import add_noise
from hanpane.training.paraphrase_task import TwoTaskCollator, TwoTaskItems, load_pairs
from hanpane.training.rare import RareHider
from hanpane.training.recipe import LanguageModels, Recipe
from hanpane.training.setup import settle_decoder, starting_point
from hanpane.training.sources import load_source
from hanpane.training.trainer import TaggerTrainer
from hanpane.training.windows import SourceWindows, TrainingWindows


def train(recipe: Recipe) -> None:
    arguments = _training_arguments(recipe)
    # Data-parallel training needs a gradient for the decoder from every batch.
    if recipe.paraphrase and recipe.paraphrase.pairs_a_window * arguments.per_device_train_batch_size < 1:
        raise HanpaneError("paraphrase.pairs_a_window is too small to put a pair in every batch")
    set_seed(arguments.seed)
    sources = [load_source(source) for source in recipe.train]
    validation = load_source(recipe.validation) if recipe.validation else None
    pairs = load_pairs(recipe.paraphrase) if recipe.paraphrase else []
    model, tokenizer = starting_point(recipe, sources)
    lexicon = tokenizer.lexicon
    if isinstance(model, HanPaNEForTokenClassification):
        settle_decoder(model, recipe, pairs, lexicon)
    elif pairs:
        raise HanpaneError(f"paraphrase needs a hanpane model, and {recipe.start_from} is not one")
    if (strings := model.model.strings) is not None:
        strings.cache = StateCache(int((recipe.language_models or LanguageModels).cache_gb * 1e9))
    gc.freeze()  # or each collection walks millions of mentions

    items: Any = _windows(recipe, sources, lexicon, arguments, same_cuts=strings is not None)
    hide_rare = RareHider(chain(*sources), lexicon, recipe.rare_unknown) if recipe.rare_unknown else None
    collator: Any = TaggingCollator(lexicon, model.config.mention_types, recipe.window_words, hide_rare)
    if recipe.paraphrase:
        items = TwoTaskItems(items, pairs, recipe.paraphrase.pairs_a_window, arguments.seed)
        collator = TwoTaskCollator(collator, model.config.decoder_words)
    trainer = TaggerTrainer(
        model=model,
        args=arguments,
        train_dataset=items,
        eval_dataset=validation,
        processing_class=tokenizer,
        data_collator=collator,
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(arguments.output_dir))
    if trainer.is_world_process_zero():
        if recipe.paraphrase and not recipe.paraphrase.keep_decoder:
            assert isinstance(model, HanPaNEForTokenClassification)
            model.drop_decoder()
        model.save_pretrained(recipe.output_dir)
        tokenizer.save_pretrained(recipe.output_dir)


def _windows(
    recipe: Recipe,
    sources: Sequence[list[Document]],
    lexicon: Lexicon,
    arguments: TrainingArguments,
    *,
    same_cuts: bool,
) -> TrainingWindows:
    seed = arguments.seed
    asked = [source.share for source in recipe.train]
    if swap := recipe.replacement:
        compounds = read_records(swap.synonyms)
        copies = virtual_examples(sources[swap.source], compounds, swap.form, seed=seed, held_out=swap.held_out)
        if not copies:
            raise HanpaneError("replacement: no training mention has another name in the synonym source")
        sources, asked = [*sources, copies], [*asked, swap.share]
    streams = [SourceWindows(source, lexicon, recipe.window_words, seed, same_cuts=same_cuts) for source in sources]
    total = sum(stream.windows_an_epoch for stream in streams)
    shares = [
        stream.windows_an_epoch / total if share is None else share
        for share, stream in zip(asked, streams, strict=True)
    ]
    windows_a_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    length = arguments.max_steps * windows_a_step
    return TrainingWindows(streams, shares, length, partial(add_noise, noise=recipe.noise), seed)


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
