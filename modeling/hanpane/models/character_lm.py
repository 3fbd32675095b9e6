"""Contextual string embeddings: the states of two frozen character language models at the ends of each word."""

import hashlib
from collections.abc import Callable, MutableMapping
from typing import Self

import torch
from torch import Tensor, nn

from .lexicon import PADDING
from .words import GAP_KINDS, JOINED, SPACE

# The language models read a lexicon's characters and then these, which words never hold.
GAP_CHARACTERS = " \n"


class CharacterReader(nn.Module):
    """A character language model without its output layer."""

    def __init__(self, alphabet_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(alphabet_size, embedding_size)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)

    def states_at(self, symbols: Tensor, places: Tensor) -> Tensor:
        """Read (batch, characters) symbols, and give the (batch, words, hidden) states at (batch, words) places."""
        states = self.lstm(self.embedding(symbols))[0]
        return states[torch.arange(len(symbols), device=symbols.device)[:, None], places]


class StateCache:
    """Keeps each distinct row's states, in half precision, until `max_bytes` are used: in memory, or in `rows`."""

    def __init__(self, max_bytes: int, rows: MutableMapping[bytes, Tensor] | None = None) -> None:
        self.room = max_bytes
        self.rows = {} if rows is None else rows

    def fetch(
        self, compute: Callable[..., Tensor], char_ids: Tensor, spacing_ids: Tensor, lengths: Tensor, use: bytes = b""
    ) -> Tensor:
        """Rows of one `use` are never given for another."""
        contents, sizes = torch.cat([char_ids, spacing_ids[..., None]], dim=-1).cpu().numpy(), lengths.tolist()
        keys = [hashlib.sha256(use + row[:size].tobytes()).digest() for row, size in zip(contents, sizes, strict=True)]
        fresh: dict[bytes, Tensor] = {}
        if missing := [row for row, key in enumerate(keys) if key not in self.rows]:
            computed = compute(char_ids[missing], spacing_ids[missing], lengths[missing]).half().cpu()
            fresh = {keys[row]: states[: sizes[row]].clone() for row, states in zip(missing, computed, strict=True)}
        for key, states in fresh.items():
            if states.nbytes <= self.room:
                self.rows[key] = states
                self.room -= states.nbytes
        rows = [fresh[key] if key in fresh else self.rows[key] for key in keys]
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True).to(char_ids.device)
        return nn.functional.pad(padded, (0, 0, 0, char_ids.shape[1] - padded.shape[1]))


class ContextualStrings(nn.Module):
    """For each word, the forward state at its last character and the backward state at its first.

    The text is rebuilt from the tokenizer's spellings and gaps. A training run sets a `cache`.
    """

    def __init__(self, char_vocab_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.space, self.newline = char_vocab_size, char_vocab_size + 1
        self.forwards = CharacterReader(char_vocab_size + len(GAP_CHARACTERS), embedding_size, hidden_size)
        self.backwards = CharacterReader(char_vocab_size + len(GAP_CHARACTERS), embedding_size, hidden_size)
        self.cache: StateCache | None = None
        self.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        # from_pretrained makes every parameter trainable, and then calls this.
        self.requires_grad_(False)
        return super().train(mode)

    @torch.no_grad()
    def forward(self, char_ids: Tensor, spacing_ids: Tensor, lengths: Tensor) -> Tensor:
        """Give (batch, words, 2 * hidden) states. Those at padding mean nothing."""
        if self.cache is None:
            return self._read(char_ids, spacing_ids, lengths)
        # Scoring may run in another precision than training.
        return self.cache.fetch(self._read, char_ids, spacing_ids, lengths, b"" if self.training else b"scoring")

    def _read(self, char_ids: Tensor, spacing_ids: Tensor, lengths: Tensor) -> Tensor:
        words = torch.arange(char_ids.shape[1], device=char_ids.device)
        before = self._gap_symbols(spacing_ids // GAP_KINDS)
        after = self._gap_symbols(spacing_ids % GAP_KINDS) * (words == lengths[:, None] - 1)
        cells = torch.cat([before[..., None], char_ids, after[..., None]], dim=-1)
        used = (cells != PADDING) & (words < lengths[:, None])[..., None]
        read_so_far = used.flatten(1).cumsum(1).view_as(cells)
        sizes = read_so_far[:, -1, -1:]
        steps = torch.arange(max(int(sizes.max()), 1), device=cells.device)
        text = cells.new_zeros(len(cells), len(steps)).masked_scatter_(steps < sizes, cells[used])
        mirrored = text.gather(1, (sizes - 1 - steps).clamp(min=0))

        firsts, lasts = read_so_far[..., 0], read_so_far[..., -2] - 1
        forwards = self.forwards.states_at(text, lasts.clamp(min=0))
        backwards = self.backwards.states_at(mirrored, (sizes - 1 - firsts).clamp(min=0))
        return torch.cat([forwards, backwards], dim=-1)

    def _gap_symbols(self, gaps: Tensor) -> Tensor:
        return torch.where(gaps == SPACE, self.space, self.newline).masked_fill(gaps == JOINED, PADDING)
