"""The model and the tokenizer that a run starts with."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.models.configuration import HanPaNEConfig
from hanpane.models.decoder_words import SPECIAL_TARGETS
from hanpane.models.lexicon import SPECIAL_WORDS, UNKNOWN, Lexicon
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.models.tokenization import HanPaNETokenizer
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.registry import register_models
from hanpane.runtimes.torch_loading import load_model
from hanpane.training.collator import DOUBTFUL
from hanpane.training.inheritance import Inheritance
from hanpane.training.language_models import CharacterLM
from hanpane.training.paraphrase_task import Pair, commonest_target_words
from hanpane.training.recipe import CONFIGS, Recipe
from hanpane.training.vocabulary import starting_lexicon
from hanpane.training.word_vectors import read_word_vectors

_DECODER_SIZES = ("decoder_hidden_size", "decoder_vocab_size")
# Of inherited types over novel ones, so that a name unlike any in the user's data stays what it was.
_HEAD_START = 3.0


def starting_point(
    recipe: Recipe, sources: Sequence[Sequence[Document]], inheritance: Inheritance | None = None
) -> tuple[WordTaggerForTokenClassification, HanPaNETokenizer]:
    """A new model has no decoder yet: see `settle_decoder`."""
    fields = {name: value for name, value in recipe.model.items() if name not in _DECODER_SIZES}
    types = sorted(
        {mention.type for source in sources for document in source for mention in document.mentions} - {"", DOUBTFUL}
    )
    if unlisted := set(types) - set(fields.get("mention_types", types)):
        raise HanpaneError(f"the data has the type {min(unlisted)!r}, which model.mention_types does not list")
    register_models()
    if recipe.starting_model:
        lexicon = starting_lexicon(recipe, sources, [])
        model = _continued(recipe.starting_model, fields, types, lexicon, inheritance)
        return model, HanPaNETokenizer(lexicon=lexicon)

    settings = recipe.lexicon
    vectors = read_word_vectors(settings.word_vectors, settings.max_words) if settings.word_vectors else {}
    lexicon = starting_lexicon(recipe, sources, list(vectors))
    defaults: dict[str, Any] = {"mention_types": types} if types else {}
    language_models = _language_models(recipe)
    if recipe.model_type == HanPaNEConfig.model_type:
        fields |= {"decoder_hidden_size": 0, "lm_hidden_size": 0}
    if language_models:
        lstm = language_models[0].lstm
        fields |= {"lm_embedding_size": lstm.input_size, "lm_hidden_size": lstm.hidden_size}
    config = CONFIGS[recipe.model_type](**{**defaults, **fields, **lexicon.sizes})
    if vectors:
        table = np.stack(list(vectors.values()))
        config.word_embedding_size = table.shape[1]
    model = AutoModelForTokenClassification.from_config(config)
    if vectors:
        if settings.vector_length:
            table *= settings.vector_length / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-6)
        model.get_input_embeddings().weight.data[len(SPECIAL_WORDS) :][: len(table)] = torch.from_numpy(table)
    if language_models:
        language_models[0].copy_into(model.model.strings.forwards, lexicon.characters)
        language_models[1].copy_into(model.model.strings.backwards, lexicon.characters)
    return model, HanPaNETokenizer(lexicon=lexicon)


def _continued(
    folder: ModelFolder, fields: dict[str, Any], types: list[str], lexicon: Lexicon, inheritance: Inheritance | None
) -> WordTaggerForTokenClassification:
    """An earlier model with room for new words and lists. With other types, the layers that name types start anew."""
    old = load_model(folder)
    changes: dict[str, Any] = {} if set(types) <= set(old.config.mention_types) else {"mention_types": types}
    # The earlier balance and calibration hold only as long as the earlier answers do.
    changes = (
        {"mention_types": inheritance.types} if inheritance else changes | {"mention_bias": 0.0, "temperature": 1.0}
    )
    settings = {**old.config.to_dict(), **changes, **fields, **lexicon.sizes}
    model = AutoModelForTokenClassification.from_config(type(old.config).from_dict(settings))

    weights, fresh = old.state_dict(), model.state_dict()
    if model.config.mention_types != old.config.mention_types:
        head = f"typer.classifier.{len(old.typer.classifier) - 1}." if old.typer else ("emitter.", "crf.")
        weights |= {name: tensor for name, tensor in fresh.items() if name.startswith(head)}
        if inheritance and old.typer:
            heirs = torch.from_numpy(inheritance.heirs)
            # Only differences between scores have a meaning, so a novel type starts from the mean of all.
            means = torch.nn.functional.normalize((heirs | ~heirs.any(0)).float(), p=1, dim=0).T
            weights |= {name: means @ tensor for name, tensor in old.state_dict().items() if name.startswith(head)}
            weights[f"{head}bias"] += _HEAD_START * heirs.any(0)
    table = old.model.encoder.word_embeddings.weight.data
    added = table[UNKNOWN].expand(model.config.vocab_size - len(table), -1)
    weights["model.encoder.word_embeddings.weight"] = torch.cat([table, added])
    if model.config.num_name_lists > old.config.num_name_lists:
        weights |= _room_for_lists(old, model)
    if {name: tensor.shape for name, tensor in weights.items()} != {name: t.shape for name, t in fresh.items()}:
        raise InputError(folder.path, "the recipe's model section asks for other sizes than this model has")
    model.load_state_dict(weights)
    if inheritance and old.typer:  # Rehearsal cannot hold the transitions back, and the tags are the same.
        model.crf.requires_grad_(False)
    return model


def _room_for_lists(old: WordTaggerForTokenClassification, new: WordTaggerForTokenClassification) -> dict[str, Any]:
    """The weights for further lists of names. The first layer starts blind to them, so that no answer changes."""
    config, weights = old.config, old.state_dict()
    added = {name: t for name, t in new.state_dict().items() if "place_embeddings" in name and name not in weights}
    word_size = config.word_projection_size or config.word_embedding_size + 2 * config.char_hidden_size
    cut = word_size + config.spacing_size + config.num_name_lists * config.name_place_size
    for way in ("forwards", "backwards"):
        matrix = weights[name := f"model.encoder.layers.0.{way}.weight_ih_l0"]
        zeros = matrix.new_zeros(
            len(matrix), (new.config.num_name_lists - config.num_name_lists) * config.name_place_size
        )
        added[name] = torch.cat([matrix[:, :cut], zeros, matrix[:, cut:]], dim=1)
    return added


def settle_decoder(
    model: HanPaNEForTokenClassification, recipe: Recipe, pairs: Sequence[Pair], lexicon: Lexicon
) -> None:
    """Keep a model's decoder if it is what the recipe asks for. Without pairs it would go stale, so it is dropped."""
    asked = {name: recipe.model[name] for name in _DECODER_SIZES if name in recipe.model}
    if not pairs:
        model.drop_decoder()
    elif not model.config.decoder_words or any(getattr(model.config, name) != asked[name] for name in asked):
        count = max(asked.get("decoder_vocab_size", HanPaNEConfig.decoder_vocab_size) - len(SPECIAL_TARGETS), 1)
        size = asked.get("decoder_hidden_size", 2 * model.config.hidden_size)
        model.add_decoder(commonest_target_words(pairs, lexicon, count), size)


def _language_models(recipe: Recipe) -> list[CharacterLM]:
    if (files := recipe.language_models) is None:
        return []
    models = [CharacterLM.load(files.forward, backward=False), CharacterLM.load(files.backward, backward=True)]
    if len({(model.lstm.input_size, model.lstm.hidden_size) for model in models}) > 1:
        raise InputError(files.backward, f"its sizes differ from those of {files.forward}")
    size = models[0].lstm.hidden_size
    if (asked := recipe.model.get("lm_hidden_size", size)) != size:
        raise InputError(files.forward, f"its size is {size}, but the recipe's model.lm_hidden_size is {asked}")
    return models
