"""The configs of both models. Default values are the papers' sizes, and a size of 0 leaves a part out."""

from dataclasses import field
from typing import TYPE_CHECKING, Any

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from .lexicon import FORMAT_VERSION
from .tags import bio_labels, types_of

if TYPE_CHECKING:  # never run, but saving copies every module that is named like this
    from .pipeline import MentionPipeline  # noqa: F401


def _in_order(id2label: dict[Any, str] | None) -> list[str]:
    labels = {int(number): label for number, label in (id2label or {}).items()}
    if sorted(labels) != list(range(len(labels))):
        raise ValueError("The labels must be numbered from 0, with no gap.")
    return [labels[number] for number in sorted(labels)]


@strict
class WordTaggerConfig(PreTrainedConfig):
    """What HanPaNE and Mention2Vec share.

    Args:
        vocab_size, char_vocab_size, num_name_lists: As in the tokenizer's lexicon.
        word_projection_size: Squeezes a word's embedding and character states. It is computed once for each distinct
            word, and makes the first BiLSTM layer cheaper.
        spacing_size: The embedding of the gaps before and after a word.
        name_place_size: The embedding of a word's place in a match, for each list of names.
        hidden_size: A direction of the BiLSTM over words.
        emission_hidden_size: The hidden layer under the CRF (Mention2Vec's `g`).
        mention_hidden_size: A direction of the BiLSTM over a mention. Without it, the CRF's tags carry the types.
        type_hidden_size: The hidden layer that types a mention (Mention2Vec's `q`).
        tag_scheme: The CRF's tags, "BIO" or "BIOES". Labels and logits are BIO in either case.
        word_dropout: The share of word ids hidden in training.
        mention_bias: What Tagger adds to the score of every tag but O, to balance precision and recall.
        temperature: What Tagger divides a span's log-odds by, to calibrate its confidence.
        abbreviations: Whether Tagger carries a defined abbreviation's status to all its uses.
        two_letter_abbreviations: Whether it does so for those of two letters even where the network doubts them.
        whole_brackets: Whether Tagger moves the end of a mention that has half of a pair of brackets.
        whole_names: Whether Tagger joins a name to "racemic" before it, and to its salt after a comma.
        repeated_names: Whether Tagger tags a document's other uses of a code or long name that it has found.
    """

    _auto_class = "AutoConfig"  # so that saving copies this code too
    # Trainer would join these to the logits, as its predictions.
    keys_to_ignore_at_inference = ["mention_spans", "type_logits", "mention_states"]  # noqa: RUF012

    format_version: int = FORMAT_VERSION
    vocab_size: int = 80002
    char_vocab_size: int = 256
    num_name_lists: int = 0
    word_embedding_size: int = 100
    char_embedding_size: int = 25
    char_hidden_size: int = 50
    word_projection_size: int = 0
    spacing_size: int = 0
    name_place_size: int = 4
    hidden_size: int = 200
    num_hidden_layers: int = 1
    emission_hidden_size: int = 0
    mention_hidden_size: int = 0
    type_hidden_size: int = 200
    tag_scheme: str = "BIOES"
    mention_types: list[str] = field(default_factory=lambda: ["CHEMICAL"])
    dropout: float | int = 0.5
    word_dropout: float | int = 0.0
    mention_bias: float | int = 0.0
    temperature: float | int = 1.0
    abbreviations: bool = False
    two_letter_abbreviations: bool = False
    whole_brackets: bool = False
    whole_names: bool = False
    repeated_names: bool = False
    pad_token_id: int | None = 0

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"This model has format version {self.format_version}. Upgrade hanpane to open it.")
        labels, given = bio_labels(self.mention_types), _in_order(self.id2label)
        if sorted(given) == sorted(labels):
            labels = given
        self.id2label = dict(enumerate(labels))
        self.label2id = {label: number for number, label in enumerate(labels)}
        super().__post_init__(**kwargs)
        # Saving fills in only the class that is saved, and the folder should open with either.
        prefix = f"modeling_{self.model_type}.{type(self).__name__.removesuffix('Config')}"
        self.auto_map = {
            "AutoConfig": f"configuration.{type(self).__name__}",
            "AutoModel": f"{prefix}Model",
            "AutoModelForTokenClassification": f"{prefix}ForTokenClassification",
        }

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Asking `from_pretrained` for `mention_types` or for labels changes both."""
        id2label, label2id, count = (kwargs.pop(name, None) for name in ("id2label", "label2id", "num_labels"))
        labels = _in_order(id2label or {number: label for label, number in (label2id or {}).items()})
        stored = config_dict.get("mention_types", ["CHEMICAL"])
        named = types_of(labels) if labels else stored
        # The weights know the stored types in the stored order, however the labels are numbered.
        types = kwargs.pop("mention_types", stored if sorted(named) == sorted(stored) else named)
        if (labels and sorted(named) != sorted(types)) or count not in (None, len(bio_labels(types))):
            raise ValueError(
                f"These labels do not go with the types {types}. Name them all in `id2label`, such as O, B-DRUG and "
                'I-DRUG, or pass `mention_types=["DRUG"]` and read the ids from `config.label2id`.'
            )
        given = {"id2label": dict(enumerate(labels))} if labels else {}
        return super().from_dict({**config_dict, "mention_types": types, **given}, **kwargs)

    @property
    def label_order(self) -> list[int] | None:
        """Each label's place in the network's own order, if the two differ."""
        own, labels = bio_labels(self.mention_types), _in_order(self.id2label)
        return list(map(own.index, labels)) if labels != own and sorted(labels) == sorted(own) else None

    @property
    def custom_pipelines(self) -> dict[str, dict[str, Any]]:
        """Stored in config.json, this would make `pipeline` demand remote code of those who have the package too."""
        if not __name__.startswith("transformers_modules."):
            return {}
        entry = {"impl": "pipeline.MentionPipeline", "pt": ["AutoModelForTokenClassification"]}
        return {"token-classification": {**entry}, "ner": {**entry}}


@strict
class HanPaNEConfig(WordTaggerConfig):
    """Watanabe et al. 2019.

    Args:
        lm_hidden_size: Each of the two character language models behind the contextual string embeddings.
        decoder_hidden_size: The paraphrase decoder.
        decoder_words: What the decoder can write. `decoder_vocab_size` counts these and three special words.
        paraphrase_weight: Of the paraphrase task's mean loss a word, beside tagging's.
    """

    model_type = "hanpane"

    lm_hidden_size: int = 2048
    lm_embedding_size: int = 64
    decoder_hidden_size: int = 400
    decoder_embedding_size: int = 100
    decoder_vocab_size: int = 20000
    decoder_words: list[str] = field(default_factory=list)
    paraphrase_weight: float | int = 0.01


@strict
class Mention2VecConfig(WordTaggerConfig):
    """Stratos 2017. With `mention_hidden_size=0` it is that paper's baseline, a BiLSTM-CRF over typed tags."""

    model_type = "mention2vec"

    char_hidden_size: int = 25
    hidden_size: int = 100
    emission_hidden_size: int = 200
    mention_hidden_size: int = 200
    tag_scheme: str = "BIO"
    dropout: float | int = 0.4
