"""A recipe: everything about one training run."""

import dataclasses
import difflib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from huggingface_hub.errors import StrictDataclassError
from transformers import TrainingArguments

from hanpane.corpora.replacement import FORMS, SAME_COMPOUND
from hanpane.errors import HanpaneError
from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.tags import TagScheme
from hanpane.runtimes.model_folder import ModelFolder

CONFIGS = {config.model_type: config for config in (HanPaNEConfig, Mention2VecConfig)}
_SET_ELSEWHERE = {"output_dir": "output_dir", "push_to_hub": "push", "hub_model_id": "push"}


@dataclass
class Source:
    """Annotated files, and how to use them."""

    paths: list[str]  # files, folders or glob patterns
    format: str | None = None
    encoding: str = "utf-8"
    columns: list[str] | None = None  # the fields that hold the text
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
    frozen: bool = False  # keep the word embeddings as they start
    sparse: bool = False  # a step updates only the embeddings of its own words
    max_words: int = 80_000
    synonyms: str | None = None  # a folder of synonym tables, for the dictionary feature
    name_lists: list[str] = field(default_factory=list)  # further lists for it: text files of one name a line


@dataclass
class Noise:
    """The share of training windows that get each kind of damage."""

    line_breaks: float = 0.0
    upper_case: float = 0.0
    title_case: float = 0.0
    table_cells: float = 0.0
    placeholders: float = 0.0


@dataclass
class Skim:
    """Tagging reads only the words near one that could be in a name, and training shows it such text."""

    reach: int = 8  # words on each side
    telling_share: float = 0.01  # a word is ordinary if it marks a mention in at most this share of its uses
    whole_share: float = 0.1  # of the training documents stay uncut


@dataclass
class LanguageModels:
    """The files behind HanPaNE's contextual string embeddings."""

    forward: str
    backward: str
    cache_gb: float = 16.0  # for their states: of main memory a process, or of the folder
    cache_folder: str | None = None  # keep the states here, for other runs too


@dataclass
class Paraphrase:
    """HanPaNE's second task. Its weight and its decoder's sizes are fields of `model`."""

    pairs: str  # a dataset that data_scripts/paraphrases.py wrote
    form: str = SAME_COMPOUND
    pairs_a_window: float = 4.0
    context_words: int | None = None  # cut each sentence to one name and this many words on each side
    keep_decoder: bool = True  # in the saved model

    def __post_init__(self) -> None:
        check_keys([self.form], FORMS, "paraphrase.form", kind="value")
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
        check_keys([self.form], FORMS, "replacement.form", kind="value")


@dataclass
class Card:
    """What the model card says beside what the run records. All but the title and the widget's texts is Markdown."""

    title: str | None = None
    description: str = ""
    license: str | None = None  # as the Hub spells it
    widget: list[str] = field(default_factory=lambda: ["We added 2,4-dinitrophenol to the cells in Boston."])
    notes: str = ""
    limits: list[str] = field(default_factory=list)


@dataclass
class Push:
    repository: str
    public: bool = False


@dataclass
class Recipe:
    output_dir: str
    train: list[Source]
    validation: Source | None = None
    hold_out: float = 0.0  # without `validation`: the share of the first source's documents to validate on
    test: list[Source] = field(default_factory=list)  # scored once, at the end, for the card
    start_from: str | None = None  # a model whose weights and lexicon to go on from
    revision: str | None = None  # its branch, tag or commit, if it is on the Hub
    keep: float = 0.0  # the weight of rehearsing its answers, so that they are not forgotten
    model_type: str = "hanpane"
    model: dict[str, Any] = field(default_factory=dict)  # fields of the model's config
    lexicon: LexiconRecipe = field(default_factory=LexiconRecipe)
    window_words: int = 128
    by_sentence: bool = False  # each sentence is a window, with its loss summed, and is scored on its own
    noise: Noise = field(default_factory=Noise)
    skim: Skim | None = None
    language_models: LanguageModels | None = None
    paraphrase: Paraphrase | None = None
    replacement: Replacement | None = None
    rare_unknown: float = 0.0  # a: a word or character seen n times becomes unknown with probability a / (n + a)
    training: dict[str, Any] = field(default_factory=dict)  # fields of transformers' TrainingArguments
    precision: str = "fp32"  # "auto" takes the fastest that the hardware has
    store_as_fp16: bool = False  # halves the weights file; it still loads as fp32
    card: Card = field(default_factory=Card)
    push: Push | None = None
    overwrite: bool = False

    def __post_init__(self) -> None:
        check_keys([self.model_type], CONFIGS, "model_type", kind="value")
        self.model = without_retired(self.model)
        check_keys(self.model, _field_names(CONFIGS[self.model_type]), "model")
        check_keys(self.training, _field_names(TrainingArguments), "training")
        check_keys([self.precision], ("auto", "fp32", "bf16", "fp16"), "precision", kind="value")
        try:
            TagScheme(CONFIGS[self.model_type](**self.model).tag_scheme, 1)
        except (StrictDataclassError, ValueError) as error:
            raise HanpaneError(f"in model: {' '.join(str(error).split())}") from error
        for key, value in self.training.items():
            if type(default := getattr(TrainingArguments, key, None)) in (int, float) and isinstance(value, str):
                raise HanpaneError(f"training.{key} must be a number such as {default}, not {value!r}")
        for key in self.training.keys() & _SET_ELSEWHERE:
            raise HanpaneError(f"training.{key} has no effect; use the recipe's own key {_SET_ELSEWHERE[key]!r}")
        if not self.train or self.window_words < 1 or not 0 <= self.hold_out < 1:
            raise HanpaneError("train needs a source, window_words must be positive and hold_out from 0 to below 1")
        if (self.language_models or self.paraphrase) and self.model_type != HanPaNEConfig.model_type:
            raise HanpaneError("language_models and paraphrase need model_type: hanpane")
        if self.keep < 0 or (self.keep and (not self.start_from or "mention_types" in self.model)):
            raise HanpaneError("keep must be positive, needs start_from, and chooses model.mention_types itself")
        if self.lexicon.sparse and self.lexicon.frozen:
            raise HanpaneError("lexicon.frozen leaves nothing for lexicon.sparse to update")
        if self.revision and not self.start_from:
            raise HanpaneError("a revision goes with a model on the Hub to start from")
        if self.language_models and self.start_from:
            raise HanpaneError("language_models cannot be changed in a model that start_from names")
        if self.model.get("lm_hidden_size") and not (self.language_models or self.start_from):
            raise HanpaneError("model.lm_hidden_size needs the section language_models")
        if self.paraphrase and self.model.get("decoder_hidden_size") == 0:
            raise HanpaneError("paraphrase needs a model.decoder_hidden_size above 0")
        if self.replacement and not 0 <= self.replacement.source < len(self.train):
            raise HanpaneError(f"replacement.source must be from 0 to {len(self.train) - 1}")

    @cached_property
    def starting_model(self) -> ModelFolder | None:
        return ModelFolder(self.start_from, self.revision) if self.start_from else None


def without_retired(model: dict[str, Any]) -> dict[str, Any]:
    """Recipes and checkpoints of 0.1.0 may have this field, which never changed a weight."""
    return {name: value for name, value in model.items() if name != "consistency"}


def _field_names(kind: type) -> list[str]:
    return [entry.name for entry in dataclasses.fields(kind)]


def check_keys(keys: Collection[str], known: Collection[str], place: str, kind: str = "key") -> None:
    for key in keys:
        if key not in known:
            close = difflib.get_close_matches(str(key), known, 1)
            raise HanpaneError(
                f"unknown {kind} {key!r} in {place}" + (f"; did you mean {close[0]!r}?" if close else "")
            )
