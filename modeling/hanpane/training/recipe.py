"""A recipe: everything about one training run, read from YAML. An unknown key is an error."""

import dataclasses
import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import reduce
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import yaml
from transformers import TrainingArguments

from hanpane.corpora.replacement import FORMS, SAME_COMPOUND
from hanpane.errors import HanpaneError, InputError
from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig

CONFIGS = {config.model_type: config for config in (HanPaNEConfig, Mention2VecConfig)}


@dataclass
class Source:
    """Annotated files, and how to use them."""

    paths: list[str]  # files, folders or glob patterns
    format: str | None = None
    only_ids: str | None = None  # a file of document ids, one a line
    except_ids: str | None = None
    types: list[str] | None = None  # the types to keep
    untyped: bool = False  # learn the boundaries, and not the types
    share: float | None = None  # of the training windows; by default, in proportion to size
    # For the model card:
    name: str | None = None
    credit: str | None = None
    terms: str | None = None
    labelled_by: str | None = None  # the model that made the labels, if one did


@dataclass
class LexiconRecipe:
    word_vectors: str | None = None
    vector_length: float | None = None  # scale each vector to this
    max_words: int = 80_000
    synonyms: str | None = None  # a folder of synonym tables, for the dictionary feature


@dataclass
class Noise:
    """The share of training windows that get each kind of damage."""

    line_breaks: float = 0.0
    upper_case: float = 0.0
    title_case: float = 0.0
    table_cells: float = 0.0


@dataclass
class LanguageModels:
    """The files behind HanPaNE's contextual string embeddings."""

    forward: str
    backward: str
    cache_gb: float = 16.0  # of main memory a process, for their states


@dataclass
class Paraphrase:
    """HanPaNE's second task. Its weight and its decoder's sizes are fields of `model`."""

    pairs: str  # a dataset that data_scripts/paraphrases.py wrote
    form: str = SAME_COMPOUND
    pairs_a_window: float = 4.0
    context_words: int | None = None  # cut each sentence to one name and this many words on each side
    keep_decoder: bool = True  # in the saved model

    def __post_init__(self) -> None:
        _check_keys([self.form], FORMS, "paraphrase.form", kind="value")
        if self.context_words is not None and self.context_words < 0:
            raise HanpaneError("paraphrase.context_words cannot be negative")


@dataclass
class Replacement:
    """Virtual examples: copies of one source's sentences, with other names in them."""

    synonyms: list[str]  # files or folders
    form: str = SAME_COMPOUND
    source: int = 0  # its place in `train`
    share: float | None = None  # as a source's
    held_out: float = 0.0  # the share of compounds to leave out, for testing

    def __post_init__(self) -> None:
        _check_keys([self.form], FORMS, "replacement.form", kind="value")


@dataclass
class Recipe:
    output_dir: str
    train: list[Source]
    validation: Source | None = None
    start_from: str | None = None  # a model whose weights and lexicon to go on from
    model_type: str = "hanpane"
    model: dict[str, Any] = field(default_factory=dict)  # fields of the model's config
    lexicon: LexiconRecipe = field(default_factory=LexiconRecipe)
    window_words: int = 128
    noise: Noise = field(default_factory=Noise)
    language_models: LanguageModels | None = None
    paraphrase: Paraphrase | None = None
    replacement: Replacement | None = None
    rare_unknown: float = 0.0  # a: a word or character seen n times becomes unknown with probability a / (n + a)
    training: dict[str, Any] = field(default_factory=dict)  # fields of transformers' TrainingArguments

    def __post_init__(self) -> None:
        _check_keys([self.model_type], CONFIGS, "model_type", kind="value")
        _check_keys(self.model, _field_names(CONFIGS[self.model_type]), "model")
        _check_keys(self.training, _field_names(TrainingArguments), "training")
        if (self.language_models or self.paraphrase) and self.model_type != HanPaNEConfig.model_type:
            raise HanpaneError("language_models and paraphrase need model_type: hanpane")
        if self.language_models and self.start_from:
            raise HanpaneError("language_models cannot be changed in a model that start_from names")
        if self.model.get("lm_hidden_size") and not (self.language_models or self.start_from):
            raise HanpaneError("model.lm_hidden_size needs the section language_models")
        if self.paraphrase and self.model.get("decoder_hidden_size") == 0:
            raise HanpaneError("paraphrase needs a model.decoder_hidden_size above 0")
        if self.replacement and not 0 <= self.replacement.source < len(self.train):
            raise HanpaneError(f"replacement.source must be from 0 to {len(self.train) - 1}")


def read_recipe(path: str | PathLike[str], overrides: Collection[str] = ()) -> Recipe:
    """Read a recipe. Each override is `key=value`, such as `training.seed=2`.

    The key `extends` names one or more recipes, relative to this one, to start from. Later ones win, and sections merge
    key by key. The override `overlay=FILE` lays another file's keys over the recipe in the same way.
    """
    fields = _read_fields(Path(path), ())
    try:
        for override in overrides:
            if override.startswith("overlay="):
                fields = _merge(fields, _read_fields(Path(override.partition("=")[2]), ()))
            else:
                _override(fields, override)
        return _convert(fields, Recipe, "the recipe")
    except HanpaneError as error:
        raise InputError(path, str(error)) from error


def _read_fields(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        raise InputError(path, "this recipe extends itself")
    try:
        own = _convert(yaml.safe_load(path.read_bytes()), dict, "the recipe")
        parents = _convert(own.pop("extends", []), list[str], "extends")
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except (yaml.YAMLError, HanpaneError) as error:
        raise InputError(path, " ".join(str(error).split())) from error
    inherited = [_read_fields(path.parent / parent, (*children, path.resolve())) for parent in parents]
    return reduce(_merge, [*inherited, own])


def _merge(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merge(old.get(key), value) for key, value in new.items()}


def _override(fields: Any, override: str) -> None:
    dotted, equals, value = override.partition("=")
    *parents, key = dotted.split(".")
    try:
        for parent in parents:
            fields = fields[int(parent)] if isinstance(fields, list) else fields.setdefault(parent, {})
        if not equals:
            raise ValueError
        fields[key] = yaml.safe_load(value)
    except (ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError):
        raise HanpaneError(f"cannot apply {override!r}; an override looks like training.seed=2") from None


def _convert(value: Any, kind: Any, place: str) -> Any:
    if isinstance(kind, UnionType):
        return None if value is None else _convert(value, get_args(kind)[0], place)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _convert_section(_convert(value, dict, place), kind, place)
    if get_origin(kind) is list:
        items = value if isinstance(value, list) else [value]
        return [_convert(item, get_args(kind)[0], place) for item in items]
    expected = get_origin(kind) or kind
    if not isinstance(value, int | float if expected is float else expected):
        raise HanpaneError(f"{place} must be of type {expected.__name__}, not {value!r}")
    return value


def _convert_section(values: Mapping[str, Any], kind: type, place: str) -> Any:
    hints = get_type_hints(kind)
    _check_keys(values, hints, place)
    for entry in dataclasses.fields(kind):
        if entry.name not in values and entry.default is entry.default_factory is dataclasses.MISSING:
            raise HanpaneError(f"{place} lacks the key {entry.name!r}")
    return kind(**{key: _convert(value, hints[key], key) for key, value in values.items()})


def _field_names(kind: type) -> list[str]:
    return [entry.name for entry in dataclasses.fields(kind)]


def _check_keys(keys: Collection[str], known: Collection[str], place: str, kind: str = "key") -> None:
    for key in keys:
        if key not in known:
            close = difflib.get_close_matches(str(key), known, 1)
            raise HanpaneError(
                f"unknown {kind} {key!r} in {place}" + (f"; did you mean {close[0]!r}?" if close else "")
            )
