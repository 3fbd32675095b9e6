"""One training run, from a recipe to a model folder."""

import gc
import shutil
import sys
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import ceil
from typing import Any

from torch.utils.tensorboard import SummaryWriter
from transformers import TrainingArguments, set_seed
from transformers.integrations import TensorBoardCallback

from hanpane.allocator import keep_freed_memory
from hanpane.corpora.replacement import virtual_examples
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.evaluation.scores import spans_of
from hanpane.indexing.sources import read_records
from hanpane.models.lexicon import Lexicon
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.training.annotations import describe_problems, find_problems
from hanpane.training.arguments import precision_of, training_arguments
from hanpane.training.checkpoints import last_whole_checkpoint
from hanpane.training.collator import TaggingCollator
from hanpane.training.comparison import HELD_OUT, TRAINING, TRIAL
from hanpane.training.finishing import describe_model, save_model
from hanpane.training.noise import add_noise
from hanpane.training.paraphrase_task import TwoTaskCollator, TwoTaskItems, load_pairs
from hanpane.training.publishing import publish_model
from hanpane.training.rare import RareHider
from hanpane.training.recipe import Recipe
from hanpane.training.record import make_record, recipe_fields
from hanpane.training.run_folder import RunFolder
from hanpane.training.setup import settle_decoder, starting_point
from hanpane.training.skimming import skim
from hanpane.training.sources import load_sentences, load_source, paths_of, split_off
from hanpane.training.sparse_words import sparse_optimizer
from hanpane.training.state_folder import state_cache
from hanpane.training.trainer import TaggerTrainer
from hanpane.training.tuning import Tuning
from hanpane.training.windows import SourceWindows, TrainingWindows, WholeWindows

_TRIAL_SHARE = 0.25
_FEWEST_TRIAL_MENTIONS = 20


def train(recipe: Recipe) -> None:
    """Train, resuming if this same run was stopped, and leave a model that is ready for the Hub."""
    folder = RunFolder(recipe.output_dir, overwrite=recipe.overwrite)
    folder.check(_inputs(recipe))
    arguments = training_arguments(recipe, folder.checkpoints)
    if not folder.has_finished_draft:
        try:
            _fit(recipe, arguments, folder)
        finally:
            gc.unfreeze()  # or the caller's cycles are never freed, and Triton reports leaks at exit
    if arguments.process_index == 0:
        folder.install()
        print(f"The model is in {folder.path}")
        if recipe.push:
            print("Pushed to", publish_model(folder.path, recipe.push.repository, public=recipe.push.public))


def _inputs(recipe: Recipe) -> list[str | None]:
    sources = [*recipe.train, *recipe.test, *filter(None, [recipe.validation])]
    lexicon, models = recipe.lexicon, recipe.language_models
    return [
        *(path for source in sources for path in (*paths_of(source), source.only_ids, source.except_ids)),
        *(recipe.start_from, lexicon.word_vectors, lexicon.synonyms, *lexicon.name_lists),
        *((models.forward, models.backward) if models else ()),
        *([recipe.paraphrase.pairs] if recipe.paraphrase else ()),
        *(recipe.replacement.synonyms if recipe.replacement else ()),
    ]


def _fit(recipe: Recipe, arguments: TrainingArguments, folder: RunFolder) -> None:
    # Data-parallel training needs a gradient for the decoder from every batch.
    if recipe.paraphrase and recipe.paraphrase.pairs_a_window * arguments.per_device_train_batch_size < 1:
        raise HanpaneError("paraphrase.pairs_a_window is too small to put a pair in every batch")
    keep_freed_memory()
    load = partial(load_sentences, most_words=recipe.window_words) if recipe.by_sentence else load_source
    sources = [load(source) for source in recipe.train]
    if not any(document.mentions for source in sources for document in source):
        raise InputError(", ".join(recipe.train[0].paths), "there is no annotation to learn from")
    scored = [("test", source, load(source)) for source in recipe.test]
    validation = None
    if recipe.validation:
        validation = load(recipe.validation)
    elif recipe.hold_out:
        sources[0], validation = split_off(sources[0], recipe.hold_out)
    start = recipe.starting_model
    tuning = Tuning(start, [*chain(*sources)], recipe.keep) if start and recipe.keep else None
    if validation is not None and not (tuning and tuning.inheritance.unmarked):
        scored.insert(0, ("validation", recipe.validation or recipe.train[0], validation))

    trainer = _trainer(recipe, arguments, sources, validation, tuning)
    model, tokenizer = trainer.tagging_model, trainer.processing_class
    record = make_record(recipe, sources, arguments)
    is_first = arguments.process_index == 0
    with arguments.main_process_first(local=False):
        if is_first:
            data = _digest(chain(*sources, validation or ()))
            folder.claim({**recipe_fields(recipe), "data": data, "processes": arguments.world_size})
            _report_annotations(recipe, sources, tokenizer.lexicon)
            for line in tuning.inheritance.describe() if tuning else ():
                print(line)
            trainer.add_callback(TensorBoardCallback(SummaryWriter(folder.curves)))
    trainer.run(last_whole_checkpoint(folder.checkpoints))
    trainer.accelerator.wait_for_everyone()  # all have read the best checkpoint, which is about to go
    if tuning:
        record["comparison"] = _judge(recipe, folder, sources, validation, tuning, trainer)
    if is_first:
        if recipe.paraphrase and not recipe.paraphrase.keep_decoder:
            assert isinstance(model, HanPaNEForTokenClassification)
            model.drop_decoder()
        shutil.rmtree(folder.draft, ignore_errors=True)
        save_model(folder.draft, model, tokenizer, as_fp16=recipe.store_as_fp16)
        if trainer.skimmer:
            ModelFolder(folder.draft).save_skimmer(trainer.skimmer)
        strings = model.model.strings
        describe_model(folder.draft, recipe.card, record, scored, None if strings is None else strings.cache)
        folder.finish_draft()


def _trainer(
    recipe: Recipe,
    arguments: TrainingArguments,
    sources: list[list[Document]],
    validation: list[Document] | None,
    tuning: Tuning | None,
) -> TaggerTrainer:
    set_seed(arguments.seed)
    if tuning:
        sources, validation = list(map(tuning.completed, sources)), validation and tuning.completed(validation)
    pairs = load_pairs(recipe.paraphrase) if recipe.paraphrase else []
    model, tokenizer = starting_point(recipe, sources, tuning.inheritance if tuning else None)
    lexicon = tokenizer.lexicon
    if isinstance(model, HanPaNEForTokenClassification):
        settle_decoder(model, recipe, pairs, lexicon)
    elif pairs:
        raise HanpaneError(f"paraphrase needs a hanpane model, and {recipe.start_from} is not one")
    embeddings = model.get_input_embeddings().requires_grad_(not recipe.lexicon.frozen)
    if (strings := model.model.strings) is not None:
        strings.cache = state_cache(strings, recipe.language_models, precision_of(arguments))
    gc.freeze()  # or each collection walks millions of mentions
    skimmer, read = skim(sources, lexicon, recipe.skim, arguments.seed) if recipe.skim else (None, sources)
    if tuning and not recipe.skim:
        skimmer = tuning.skimmer([*chain(*sources)])
    gc.freeze()

    items: Any = _windows(recipe, read, lexicon, arguments, same_cuts=strings is not None)
    hide_rare = RareHider(chain(*sources), lexicon, recipe.rare_unknown) if recipe.rare_unknown else None
    collator: Any = TaggingCollator(lexicon, model.config.mention_types, recipe.window_words, hide_rare)
    if recipe.paraphrase:
        items = TwoTaskItems(items, pairs, recipe.paraphrase.pairs_a_window, arguments.seed, arguments.train_batch_size)
        collator = TwoTaskCollator(collator, model.config.decoder_words)
    return TaggerTrainer(
        model=model,
        args=arguments,
        train_dataset=items,
        eval_dataset=validation,
        processing_class=tokenizer,
        data_collator=collator,
        rehearsal=tuning.rehearsal([*chain(*sources)]) if tuning else None,
        skimmer=skimmer,
        sums_loss=recipe.by_sentence,
        optimizer_cls_and_kwargs=sparse_optimizer(embeddings, arguments) if recipe.lexicon.sparse else None,
    )


def _judge(
    recipe: Recipe,
    folder: RunFolder,
    sources: list[list[Document]],
    validation: list[Document] | None,
    tuning: Tuning,
    trainer: TaggerTrainer,
) -> dict[str, Any]:
    """Calibrate the model, and compare it with the starting one.

    Without validation data a second model stands in for it, trained alike but for some documents.
    """
    rest, held = split_off(sources[0], _TRIAL_SHARE)
    if validation is not None:
        judged, split, documents = trainer, HELD_OUT, validation
    elif sum(len(document.mentions) for document in held) >= _FEWEST_TRIAL_MENTIONS:
        silent = {"save_strategy": "no", "logging_strategy": "no"}
        arguments = training_arguments(replace(recipe, training=recipe.training | silent), folder.checkpoints)
        if arguments.process_index == 0:
            print(f"Training once more without {len(held):,} of the documents, to measure on them.")
        trial = _trainer(recipe, arguments, [rest, *sources[1:]], None, tuning)
        trial.run(None)
        judged, split, documents = trial, TRIAL, held
    else:
        judged, split, documents = trainer, TRAINING, sources[0]
    tagged, config = judged.tag(documents), trainer.tagging_model.config
    if split != TRAINING and "temperature" not in recipe.model:
        config.temperature = tuning.temperature(tagged, documents, config.temperature)
    return {"split": split, "documents": len(documents), "rows": tuning.compared(tagged, documents)}


def _report_annotations(recipe: Recipe, sources: Sequence[list[Document]], lexicon: Lexicon) -> None:
    for source, documents in zip(recipe.train, sources, strict=True):
        if not source.labelled_by:
            problems = find_problems(documents, lexicon, recipe.window_words)
            for line in describe_problems(problems, ", ".join(source.paths)):
                print(line, file=sys.stderr)


def _digest(documents: Iterable[Document]) -> int:
    digest = 0
    for document in documents:
        digest = zlib.crc32(f"{document.text}{spans_of(document)}".encode(errors="replace"), digest)
    return digest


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
    streams = [
        WholeWindows(source, seed)
        if recipe.by_sentence
        else SourceWindows(source, lexicon, recipe.window_words, seed, same_cuts=same_cuts)
        for source in sources
    ]
    total = sum(stream.windows_an_epoch for stream in streams)
    shares = [
        stream.windows_an_epoch / total if share is None else share
        for share, stream in zip(asked, streams, strict=True)
    ]
    windows_a_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    if arguments.max_steps <= 0:
        arguments.max_steps = ceil(arguments.num_train_epochs * total / windows_a_step)
    length = arguments.max_steps * windows_a_step
    return TrainingWindows(streams, shares, length, partial(add_noise, noise=recipe.noise), seed)
