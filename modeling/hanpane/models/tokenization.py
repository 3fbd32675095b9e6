"""The tokenizer of both models: a `Lexicon` behind transformers' interface."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from transformers import BatchEncoding, PreTrainedTokenizer
from transformers.tokenization_utils_base import TruncationStrategy
from transformers.utils import PaddingStrategy, to_py_obj

from .encoding import WordEncoding
from .lexicon import LEXICON_FILE, NAMES_FILE, SPECIAL_WORDS, SPELLING_WIDTH, UNKNOWN, Lexicon, padded_positions
from .name_lists import NameLists
from .words import word_key

# Named here, they come from the Hub with the lexicon, under the caller's revision and token, for the pipeline to find.
_FAST_RUNTIME_FILES = {
    "skim_file": "skim.json",
    "export_file": "onnx/export.json",
    **{f"{graph}_graph_file": f"onnx/{graph}.onnx" for graph in ("words", "context", "spans")},
}


class HanPaNETokenizer(PreTrainedTokenizer):
    """One token for each fine word, with its spelling, the gaps around it and its place in known names.

    It adds no special tokens, and has no length limit of its own.
    """

    _auto_class = "AutoTokenizer"  # so that saving copies this code too
    vocab_files_names = {"lexicon_file": LEXICON_FILE, "names_file": NAMES_FILE, **_FAST_RUNTIME_FILES}  # noqa: RUF012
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
        self.folder = lexicon_file and Path(lexicon_file).parent
        self._tokens = [*SPECIAL_WORDS, *lexicon.words]
        pad_token, unk_token = SPECIAL_WORDS
        super().__init__(**{**kwargs, "pad_token": pad_token, "unk_token": unk_token, "split_special_tokens": True})

    @property
    def is_fast(self) -> bool:
        """Its encodings map between tokens, words and characters, as those of a fast tokenizer do."""
        return True

    @property
    def vocab_size(self) -> int:
        return len(self._tokens)

    def get_vocab(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self._tokens)}

    def save_vocabulary(self, save_directory: str, filename_prefix: str | None = None) -> tuple[str, ...]:
        return tuple(map(str, self.lexicon.save(save_directory)))

    def add_tokens(self, new_tokens: Any, special_tokens: bool = False) -> int:
        for token in map(str, new_tokens if isinstance(new_tokens, list | tuple) else filter(None, [new_tokens])):
            if token not in SPECIAL_WORDS and (special_tokens or word_key(token) not in self.lexicon.word_ids):
                raise ValueError(
                    f"Cannot add {token!r}: this tokenizer always cuts text into the same fine words. The model reads"
                    " an unknown word by its spelling, and `hanpane train` adds your data's words to the vocabulary."
                )
        return 0

    def _tokenize(self, text: str, **kwargs: Any) -> list[str]:
        return self.lexicon.split(text).forms

    def _convert_token_to_id(self, token: str) -> int:
        if token in SPECIAL_WORDS:
            return SPECIAL_WORDS.index(token)
        return self.lexicon.word_ids.get(word_key(token), UNKNOWN)

    def _convert_id_to_token(self, index: int) -> str:
        return self._tokens[index]

    def encode(self, text: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        return self(text, *args, **kwargs)["input_ids"]

    def __call__(  # type: ignore[override]
        self,
        text: Any,
        text_pair: Any = None,
        *,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        is_split_into_words: bool = False,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_tensors: str | None = None,
        **options: Any,
    ) -> BatchEncoding:
        """Given words also get `continues_word`, which lets a label on a word's first token stand for all of it."""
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
        padding = PaddingStrategy({True: "longest", False: "do_not_pad"}.get(padding, padding))  # type: ignore[arg-type]
        is_padded = padding != PaddingStrategy.DO_NOT_PAD
        if truncation is None:  # as in transformers, a length that is not for padding is a limit
            truncation = not is_padded
        if truncation not in (False, TruncationStrategy.DO_NOT_TRUNCATE) and max_length is not None:
            lengths = lengths.clip(max=min(max_length, len(encoded.starts)))
        positions, mask = padded_positions(encoded.bounds[:-1], lengths)
        fields = self.lexicon.model_inputs(encoded, positions, mask)
        offsets = np.stack([encoded.starts[positions], encoded.ends[positions]], axis=-1) * mask[..., None]
        word_numbers = [_word_numbers(offsets[row, :length], spans[row]) for row, length in enumerate(lengths)]
        if is_split_into_words:
            fields["continues_word"] = np.zeros(mask.shape, np.int64)
            for row, numbers in zip(fields["continues_word"], word_numbers, strict=True):
                row[1 : len(numbers)] = np.diff(np.array(numbers)) == 0
        if options.get("return_offsets_mapping"):
            fields["offset_mapping"] = offsets
        if options.get("return_special_tokens_mask"):
            fields["special_tokens_mask"] = (~mask).astype(np.int64)

        widths = lengths.tolist()
        if is_padded:
            fixed = max_length if padding == PaddingStrategy.MAX_LENGTH else None
            width = _padded_width(max(fixed or 0, mask.shape[1]), pad_to_multiple_of)
            fields = {name: _widen(name, rows, width) for name, rows in fields.items()}
            widths = [width] * len(widths)
        elif return_tensors and not mask.all():
            raise ValueError("The texts differ in length. Pass `padding=True` to get tensors.")
        data: dict[str, Any] = dict(fields)
        if not return_tensors:
            for name, rows in fields.items():
                lists = [row[:width].tolist() for row, width in zip(rows, widths, strict=True)]
                data[name] = lists if is_batch else lists[0]
        if options.get("return_length"):
            data["length"] = lengths.tolist()

        encodings: Any = []
        for row, (numbers, width) in enumerate(zip(word_numbers, widths, strict=True)):
            length, margin = len(numbers), width - len(numbers)
            tokens = [encoded.forms[form] for form in encoded.form_ids[positions[row, :length]].tolist()]
            places = [*map(tuple, offsets[row, :length].tolist()), *[(0, 0)] * margin]
            ids = fields["input_ids"][row, :width].tolist()
            encodings.append(WordEncoding(ids, tokens + SPECIAL_WORDS[:1] * margin, places, numbers + [None] * margin))
        return BatchEncoding(data, encodings, return_tensors)

    def pad(self, encoded_inputs: Any, *args: Any, **kwargs: Any) -> BatchEncoding:
        """Lets transformers' collators handle the fields that only these models have."""
        if not isinstance(encoded_inputs, Mapping):
            encoded_inputs = {name: [row[name] for row in encoded_inputs] for name in encoded_inputs[0]}
        blanks = {
            "char_ids": (SPELLING_WIDTH,),
            "spacing_ids": (),
            "name_places": (self.lexicon.sizes["num_name_lists"],),
            "continues_word": (),
            "offset_mapping": (2,),
        }
        common = {name: rows for name, rows in encoded_inputs.items() if name not in blanks}
        padded = super().pad(common, *args, **kwargs)
        ids = padded["input_ids"]
        is_batch = len(ids) > 0 and np.ndim(to_py_obj(ids[0])) > 0
        for name in (name for name in encoded_inputs if name in blanks):
            rows = []
            for row, own_ids in (
                zip(encoded_inputs[name], ids, strict=True) if is_batch else [(encoded_inputs[name], ids)]
            ):
                rows.append(np.zeros((len(own_ids), *blanks[name]), np.int64))
                rows[-1][: len(row)] = np.asarray(row).reshape(len(row), *blanks[name])
            padded[name] = [row.tolist() for row in rows] if isinstance(ids, list) else np.stack(rows)
            if not is_batch:
                padded[name] = padded[name][0]
        return (
            padded
            if isinstance(ids, list)
            else padded.convert_to_tensors("np" if isinstance(ids, np.ndarray) else "pt")
        )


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
