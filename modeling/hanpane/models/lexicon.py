"""Text to the numbers that a network reads, with numpy alone."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, repeat
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from .name_lists import NameLists
from .words import BREAK, GAP_KINDS, Words, given_words, split_words, word_key

# Of a model folder as a whole; config.json records it.
FORMAT_VERSION = 1
PADDING, UNKNOWN = 0, 1
# The splitter cuts brackets off, so no text can spell these.
SPECIAL_WORDS = ["[PAD]", "[UNK]"]
# A longer word is spelt as its first and its last half of this.
SPELLING_WIDTH = 32
LEXICON_FILE = "lexicon.json"
NAMES_FILE = "names.safetensors"
# From the forms, form ids, gaps and bounds of some texts, as in `EncodedTexts`, to a boolean for each word.
WordChoice = Callable[[list[str], np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@dataclass
class EncodedTexts:
    """The words of several texts, end to end: text `i` has the words `bounds[i]:bounds[i + 1]`."""

    forms: list[str]  # each distinct word once
    form_ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray
    spacing_ids: np.ndarray
    name_places: np.ndarray
    bounds: np.ndarray


def padded_positions(firsts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay stretches of a flat array out as rows: (positions, mask). Padding repeats a row's last position."""
    steps = np.arange(lengths.max(initial=0))
    positions = firsts[:, None] + np.minimum(steps, lengths[:, None] - 1)
    return positions.clip(min=0), steps < lengths[:, None]


class Lexicon:
    """A model's words, characters and lists of names.

    `keeps_given_words` marks a model trained on a pre-split corpus. Others split given words further, as in training.
    """

    def __init__(
        self,
        words: Sequence[str],
        characters: Sequence[str],
        names: NameLists | None = None,
        *,
        keeps_given_words: bool = False,
    ) -> None:
        self.words = list(words)
        self.characters = list(characters)
        self.names = names
        self.keeps_given_words = keeps_given_words
        self.word_ids = dict(zip(self.words, count(len(SPECIAL_WORDS))))
        codes = [ord(character) for character in self.characters]
        self._character_ids = np.full(max(codes, default=0) + 2, UNKNOWN, np.int64)
        self._character_ids[codes] = np.arange(len(codes)) + len(SPECIAL_WORDS)

    @property
    def sizes(self) -> dict[str, int]:
        """The config fields that must agree with this lexicon."""
        return {
            "vocab_size": len(self.words) + len(SPECIAL_WORDS),
            "char_vocab_size": len(self.characters) + len(SPECIAL_WORDS),
            "num_name_lists": self.names.count if self.names else 0,
        }

    @classmethod
    def load(cls, lexicon_file: str | PathLike[str], names: NameLists | None = None) -> Self:
        fields = json.loads(Path(lexicon_file).read_bytes())
        return cls(**fields, names=names)

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        fields = {"words": self.words, "characters": self.characters, "keeps_given_words": self.keeps_given_words}
        paths = [Path(folder, LEXICON_FILE)]
        paths[0].write_text(json.dumps(fields, separators=(",", ":")), encoding="ascii")
        if self.names:
            paths.append(Path(folder, NAMES_FILE))
            self.names.save(paths[1])
        return paths

    def split(self, text: str, spans: Sequence[tuple[int, int]] | None = None) -> Words:
        if spans is not None and self.keeps_given_words:
            return given_words(text, spans)
        return split_words(text, lambda form: word_key(form) in self.word_ids)

    def encode(self, texts: Sequence[Words], choose: WordChoice | None = None) -> EncodedTexts:
        """With `choose`, only the words that it marks are kept. Each keeps its own spacing."""
        nothing = np.zeros(0, np.int64)
        starts, ends, gaps = (np.concatenate([nothing, *(words[field] for words in texts)]) for field in (1, 2, 3))
        joined = Words(list(chain.from_iterable(words.forms for words in texts)), starts, ends, gaps)
        return self._encode(joined, np.cumsum([0, *(len(words.forms) for words in texts)]), choose)

    def split_and_encode(self, texts: Sequence[str], choose: WordChoice | None = None) -> EncodedTexts:
        """As `encode` on each text's `split`, but in one pass over them all."""
        forms, starts, ends, gaps = self.split("\t".join(texts))
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        bounds = starts.searchsorted(offsets)
        shifts = offsets[:-1].repeat(np.diff(bounds))
        return self._encode(Words(forms, starts - shifts, ends - shifts, gaps), bounds, choose)

    def _encode(self, words: Words, bounds: np.ndarray, choose: WordChoice | None) -> EncodedTexts:
        every_form, starts, ends, gaps = words
        numbers: dict[str, int] = defaultdict(count().__next__)
        form_ids = np.fromiter(map(numbers.__getitem__, every_form), np.int64, len(every_form))
        forms = list(numbers)
        spacing_ids = gaps * GAP_KINDS + np.append(gaps, BREAK)[1:]
        if choose:
            kept = np.flatnonzero(choose(forms, form_ids, gaps, bounds))
            form_ids, starts, ends, gaps, spacing_ids = (a[kept] for a in (form_ids, starts, ends, gaps, spacing_ids))
            gaps[np.diff(kept, prepend=-2) > 1] = BREAK  # No mention crosses what is left out.
            used = np.bincount(form_ids, minlength=len(forms)) > 0
            forms, form_ids = list(compress(forms, used.tolist())), (used.cumsum() - 1)[form_ids]
            bounds = kept.searchsorted(bounds)
        name_places = self.names.places(forms, form_ids, gaps) if self.names else np.zeros((len(gaps), 0), np.int64)
        return EncodedTexts(forms, form_ids, starts, ends, gaps, spacing_ids, name_places, bounds)

    def look_up(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Give the word ids (words,) and the character ids (words, SPELLING_WIDTH)."""
        word_ids = np.fromiter(map(self.word_ids.get, map(word_key, forms), repeat(UNKNOWN)), np.int64, len(forms))
        half = SPELLING_WIDTH // 2
        spellings = [form if len(form) <= SPELLING_WIDTH else form[:half] + form[-half:] for form in forms]
        codes = np.array(spellings, f"U{SPELLING_WIDTH}").view(np.uint32).reshape(-1, SPELLING_WIDTH)
        lengths = np.fromiter(map(len, spellings), np.int64, len(forms))
        return word_ids, self._character_ids.take(codes, mode="clip") * (np.arange(SPELLING_WIDTH) < lengths[:, None])

    def model_inputs(self, encoded: EncodedTexts, positions: np.ndarray, mask: np.ndarray) -> dict[str, np.ndarray]:
        """The arguments of a model's `forward` for rows that `padded_positions` laid out."""
        word_ids, char_ids = self.look_up(encoded.forms)
        form_ids = encoded.form_ids[positions]
        return {
            "input_ids": word_ids[form_ids] * mask,
            "attention_mask": mask.astype(np.int64),
            "char_ids": char_ids[form_ids] * mask[..., None],
            "spacing_ids": encoded.spacing_ids[positions] * mask,
            "name_places": encoded.name_places[positions] * mask[..., None],
        }
