"""Mention2Vec's head, which gives each mention a vector and a type."""

import torch
from torch import Tensor, nn

from .configuration import WordTaggerConfig
from .layers import BiLSTM, Dropout, feed_forward


class SpanTyper(nn.Module):
    """A BiLSTM over `h_s..h_t` gives the mention's state; `mu = q(state)` scores its types."""

    def __init__(self, config: WordTaggerConfig) -> None:
        super().__init__()
        self.lstm = BiLSTM(2 * config.hidden_size, config.mention_hidden_size)
        self.dropout = Dropout(config.dropout)
        self.classifier = feed_forward(
            2 * config.mention_hidden_size, config.type_hidden_size, len(config.mention_types)
        )

    def forward(self, states: Tensor, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Give `mu` (mentions, types) and the states (mentions, 2 * mention_hidden).

        Mention `i` is the words `states[rows[i, : lengths[i]]]`, where `states` is (words, 2 * hidden).
        """
        mention_states = self.lstm.summarise(states, rows, lengths)
        return self.classifier(self.dropout(mention_states)), mention_states

    def type_spans(self, states: Tensor, firsts: Tensor, lasts: Tensor) -> tuple[Tensor, Tensor]:
        """The same, for mentions given by their first and last position."""
        lengths = lasts - firsts + 1
        steps = torch.arange(int(lengths.max()) if len(lengths) else 1, device=states.device)
        # Taking the mentions' words out first keeps the backward pass from touching all other words once a group.
        used, rows = torch.minimum(firsts[:, None] + steps, lasts[:, None]).unique(return_inverse=True)
        return self(states.index_select(0, used), rows, lengths)
