"""The word encoder that both models, and both of HanPaNE's tasks, share."""

from typing import Any

import torch
from torch import Tensor, nn

from .configuration import WordTaggerConfig
from .layers import BiLSTM, Dropout
from .lexicon import PADDING, UNKNOWN
from .name_lists import PLACES
from .words import GAP_KINDS

_HASH_BASE = 0x1E3779B97F4A7C15


class WordEncoder(nn.Module):
    """Words to states `h_i`: a BiLSTM over each word's embedding, character states and features.

    Args:
        context_size: The width of any further input that depends on the sentence, such as language model states.
    """

    def __init__(self, config: WordTaggerConfig, *, context_size: int = 0) -> None:
        super().__init__()
        self.word_dropout = config.word_dropout
        self.dropout = Dropout(config.dropout)
        self.word_embeddings = nn.Embedding(config.vocab_size, config.word_embedding_size)
        self.char_embeddings = nn.Embedding(config.char_vocab_size, config.char_embedding_size)
        self.char_lstm = BiLSTM(config.char_embedding_size, config.char_hidden_size)

        size = config.word_embedding_size + 2 * config.char_hidden_size
        self.projection = nn.Linear(size, config.word_projection_size) if config.word_projection_size else None
        self.spacing_embeddings = nn.Embedding(GAP_KINDS**2, config.spacing_size) if config.spacing_size else None
        self.place_embeddings = nn.ModuleList(
            nn.Embedding(PLACES, config.name_place_size) for _ in range(config.num_name_lists)
        )
        size = (config.word_projection_size or size) + config.spacing_size + context_size
        size += config.num_name_lists * config.name_place_size
        sizes = [size] + [2 * config.hidden_size] * (config.num_hidden_layers - 1)
        self.layers = nn.ModuleList(BiLSTM(size, config.hidden_size) for size in sizes)

    def forward(
        self,
        input_ids: Tensor,
        char_ids: Tensor,
        lengths: Tensor,
        spacing_ids: Tensor | None = None,
        name_places: Tensor | None = None,
        context: Tensor | None = None,
        *,
        freeze_words: bool = False,
    ) -> list[Tensor]:
        """As `layer_states`, for (batch, words) ids and (batch, words, characters) spellings."""
        if self.training and self.word_dropout:
            input_ids = input_ids.masked_fill(torch.rand_like(input_ids.float()) < self.word_dropout, UNKNOWN)
        spellings, spelling_ids = _distinct_rows(char_ids.flatten(0, 1))
        char_states = nn.functional.embedding(spelling_ids.view_as(input_ids), self.spell(spellings))
        embeddings = self.word_embeddings(input_ids)
        word_vectors = self.join(embeddings.detach() if freeze_words else embeddings, char_states)
        return self.layer_states(word_vectors, lengths, spacing_ids, name_places, context)

    def spell(self, char_ids: Tensor) -> Tensor:
        """(words, characters) to (words, 2 * char_hidden)."""
        return self.char_lstm.summarise(self.char_embeddings.weight, char_ids, (char_ids != PADDING).sum(-1))

    def join(self, embeddings: Tensor, char_states: Tensor) -> Tensor:
        """All that depends on the word alone."""
        vectors = torch.cat([embeddings, char_states], dim=-1)
        return vectors if self.projection is None else self.projection(vectors).tanh()

    def contextualise(self, *inputs: Any) -> Tensor:
        return self.layer_states(*inputs)[-1]

    def layer_states(
        self,
        word_vectors: Tensor,
        lengths: Tensor,
        spacing_ids: Tensor | None,
        name_places: Tensor | None,
        context: Tensor | None = None,
    ) -> list[Tensor]:
        """The first layer's input but for `context`, and then each layer's (batch, words, 2 * hidden) states."""
        # tanh keeps every feature within [-1, 1], the range that the int8 export assumes.
        features = [] if self.spacing_embeddings is None else [self.spacing_embeddings(spacing_ids).tanh()]
        for number, embeddings in enumerate(self.place_embeddings):
            if name_places is None:
                raise ValueError("This model reads `name_places`. Pass it all that its tokenizer returns.")
            features.append(embeddings(name_places[..., number]).tanh())
        states = [torch.cat([part.to(word_vectors.dtype) for part in (self.dropout(word_vectors), *features)], dim=-1)]
        if context is not None:
            first: Any = self.layers[0]
            states.append(self.dropout(first.with_context(states[0], self.dropout(context), lengths)))
        for layer in list(self.layers)[len(states) - 1 :]:
            states.append(self.dropout(layer(states[-1], lengths)))
        return states


def _distinct_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """As `rows.unique(dim=0, return_inverse=True)`, through 64-bit hashes, which is many times as fast."""
    powers = rows.new_full(rows.shape[1:], _HASH_BASE).cumprod(0)
    hashes, inverse = (rows * powers).sum(-1).unique(return_inverse=True)
    examples = inverse.new_empty(len(hashes)).scatter_(0, inverse, torch.arange(len(rows), device=rows.device))
    return rows[examples], inverse
