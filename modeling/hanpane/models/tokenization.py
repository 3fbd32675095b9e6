"""The tokenizer of both models: a `Lexicon` behind transformers' interface."""

from itertools import accumulate
from typing import Any

import numpy as np
from transformers import BatchEncoding, PreTrainedTokenizer
from transformers.tokenization_utils_base import TruncationStrategy
from transformers.utils import PaddingStrategy

from .lexicon import LEXICON_FILE, NAMES_FILE, SPECIAL_WORDS, SPELLING_WIDTH, UNKNOWN, Lexicon, padded_positions
from .name_lists import NameLists
from .words import word_key


class WordEncoding(BatchEncoding):
    """A `BatchEncoding` that knows which given word each token came from."""

    word_numbers: list[list[int | None]]

    def word_ids(self, batch_index: int = 0) -> list[int | None]:
        return self.word_numbers[batch_index]


class HanPaNETokenizer(PreTrainedTokenizer):
    """One token for each fine word, with its spelling, the gaps around it and its place in known names.

    It adds no special tokens, and has no length limit of its own.
    """

    _auto_class = "AutoTokenizer"  # so that saving copies this code too
    vocab_files_names = {"lexicon_file": LEXICON_FILE, "names_file": NAMES_FILE}  # noqa: RUF012
    model_input_names = ["input_ids", "attention_mask", "char_ids", "spacing_ids", "name_places"]  # noqa: RUF012

    def __init__(
        self,
        lexicon_file: str | None = None,
        names_file: str | None = None,
        *,
        lexicon: Lexicon | None = None,
        **kwargs: Any,
    ) -> None:
        if lexicon is None:
            if lexicon_file is None:
                raise ValueError(f"The tokenizer needs a `lexicon`, or a model folder that has {LEXICON_FILE}.")
            lexicon = Lexicon.load(lexicon_file, NameLists.load(names_file) if names_file else None)
        self.lexicon = lexicon
        self._tokens = [*SPECIAL_WORDS, *lexicon.words]
        pad_token, unk_token = SPECIAL_WORDS
        super().__init__(**{**kwargs, "pad_token": pad_token, "unk_token": unk_token, "split_special_tokens": True})

    @property
    def is_fast(self) -> bool:
        """Pipelines take this to mean that offsets are available."""
        return True

    @property
    def vocab_size(self) -> int:
        return len(self._tokens)

    def get_vocab(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self._tokens)}

    def save_vocabulary(self, save_directory: str, filename_prefix: str | None = None) -> tuple[str, ...]:
        return tuple(map(str, self.lexicon.save(save_directory)))

    def _tokenize(self, text: str, **kwargs: Any) -> list[str]:
        return self.lexicon.split(text).forms

    def _convert_token_to_id(self, token: str) -> int:
        return self.lexicon.word_ids.get(word_key(token), UNKNOWN)

    def _convert_id_to_token(self, index: int) -> str:
        return self._tokens[index]

    def _encode_plus(  # type: ignore[override]
        self,
        text: Any,
        text_pair: Any = None,
        padding_strategy: PaddingStrategy = PaddingStrategy.DO_NOT_PAD,
        truncation_strategy: TruncationStrategy = TruncationStrategy.DO_NOT_TRUNCATE,
        max_length: int | None = None,
        is_split_into_words: bool = False,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_tensors: str | None = None,
        **options: Any,
    ) -> BatchEncoding:
        if text_pair is not None or options.get("return_overflowing_tokens"):
            raise ValueError("These models read one whole text of any length: there are no pairs and no overflow.")
        if (padding_side or self.padding_side) != "right":
            raise ValueError('These models need `padding_side="right"`.')
        is_batch = not isinstance(text, str) and not (is_split_into_words and (not text or isinstance(text[0], str)))
        texts = list(text) if is_batch else [text]
        spans = [_spans_when_joined(words) if is_split_into_words else None for words in texts]
        texts = [" ".join(words) for words in texts] if is_split_into_words else texts
        encoded = self.lexicon.encode(list(map(self.lexicon.split, texts, spans)))

        lengths = np.diff(encoded.bounds)
        if truncation_strategy != TruncationStrategy.DO_NOT_TRUNCATE and max_length is not None:
            lengths = lengths.clip(max=min(max_length, len(encoded.starts)))
        positions, mask = padded_positions(encoded.bounds[:-1], lengths)
        fields = self.lexicon.model_inputs(encoded, positions, mask)
        offsets = np.stack([encoded.starts[positions], encoded.ends[positions]], axis=-1) * mask[..., None]
        word_numbers = [_word_numbers(offsets[row, :length], spans[row]) for row, length in enumerate(lengths)]
        if options.get("return_offsets_mapping"):
            fields["offset_mapping"] = offsets
        if options.get("return_special_tokens_mask"):
            fields["special_tokens_mask"] = (~mask).astype(np.int64)

        is_padded = padding_strategy != PaddingStrategy.DO_NOT_PAD
        if is_padded:
            fixed = max_length if padding_strategy == PaddingStrategy.MAX_LENGTH else None
            width = _padded_width(max(fixed or 0, mask.shape[1]), pad_to_multiple_of)
            fields = {name: _widen(name, rows, width) for name, rows in fields.items()}
            word_numbers = [row + [None] * (width - len(row)) for row in word_numbers]
        elif return_tensors and not mask.all():
            raise ValueError("The texts differ in length. Pass `padding=True` to get tensors.")
        data: dict[str, Any] = dict(fields)
        if not return_tensors:
            for name, rows in fields.items():
                lists = [row[: len(numbers)].tolist() for row, numbers in zip(rows, word_numbers, strict=True)]
                data[name] = lists if is_batch else lists[0]
        if options.get("return_length"):
            data["length"] = lengths.tolist()
        encoding = WordEncoding(data, tensor_type=return_tensors)
        encoding.word_numbers = word_numbers
        return encoding

    def _pad(self, encoded_inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """Lets `pad`, and so transformers' collators, handle the fields that only these models have."""
        padded = super()._pad(encoded_inputs, *args, **kwargs)
        blanks = {
            "char_ids": [0] * SPELLING_WIDTH,
            "spacing_ids": 0,
            "name_places": [0] * self.lexicon.sizes["num_name_lists"],
            "offset_mapping": [0, 0],
        }
        for name in blanks.keys() & padded.keys():
            padded[name] = [*padded[name], *[blanks[name]] * (len(padded["input_ids"]) - len(padded[name]))]
        return padded


def _spans_when_joined(words: list[str]) -> list[tuple[int, int]]:
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]


def _word_numbers(offsets: np.ndarray, spans: list[tuple[int, int]] | None) -> list[int | None]:
    """Number the tokens by given word and, as transformers does, make their offsets count within that word."""
    if spans is None:
        return list(range(len(offsets)))
    starts = np.array([start for start, _ in spans], np.int64)
    numbers = np.searchsorted(starts, offsets[:, 0], side="right") - 1
    offsets -= starts[numbers, None]
    return numbers.tolist()


def _padded_width(width: int, multiple: int | None) -> int:
    return width + -width % (multiple or 1)


def _widen(name: str, rows: np.ndarray, width: int) -> np.ndarray:
    margins = [(0, width - size if axis == 1 else 0) for axis, size in enumerate(rows.shape)]
    return np.pad(rows, margins, constant_values=name == "special_tokens_mask")
