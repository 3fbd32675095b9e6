"""HanPaNE's paraphraser: an LSTM that attends to the encoder's states."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .decoder_words import END
from .lexicon import PADDING


class _Memory(NamedTuple):
    states: Tensor  # (batch, words, hidden)
    padding: Tensor  # (batch, words)


class _Step(NamedTuple):
    state: Tensor
    cell: Tensor
    attended: Tensor


class ParaphraseDecoder(nn.Module):
    """
        s_1 = [forward_N; backward_1]
        s_j = LSTM([v_(j-1); a_(j-1)], s_(j-1))
        a_j = tanh(W [s_j; sum over i of softmax(h_i . s_j) h_i])
        p(y_j) = softmax(W_s a_j)

    Where the decoder is not as wide as `h`, as it is in the paper, a linear layer maps `h` to its width.
    """

    def __init__(self, *, encoder_size: int, vocab_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.bridge = nn.Identity() if encoder_size == hidden_size else nn.Linear(encoder_size, hidden_size, bias=False)
        self.embeddings = nn.Embedding(vocab_size, embedding_size)
        self.lstm = nn.LSTMCell(embedding_size + hidden_size, hidden_size)
        self.attention = nn.Linear(2 * hidden_size, hidden_size, bias=False)
        self.output = nn.Linear(hidden_size, vocab_size)

    def loss(self, states: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        """The mean negative log-likelihood of (batch, steps) right-padded target ids."""
        memory, step = self._start(states, mask)
        attended = [step.attended]
        for previous in self.embeddings(targets[:, :-1]).unbind(1):
            step = self._advance(memory, step, previous)
            attended.append(step.attended)
        real = targets != PADDING
        return nn.functional.cross_entropy(self.output(torch.stack(attended, dim=1)[real]), targets[real])

    @torch.no_grad()
    def search(self, states: Tensor, mask: Tensor, *, beams: int, max_words: int) -> Tensor:
        """Give each row's likeliest target ids, right-padded. With one beam the search is greedy."""
        batch = len(states)
        memory, step = self._start(states.repeat_interleave(beams, 0), mask.repeat_interleave(beams, 0))
        scores = torch.full((batch, beams), -torch.inf, device=states.device)
        scores[:, 0] = 0
        first_beams = beams * torch.arange(batch, device=states.device)[:, None]
        written = first_beams.new_zeros(batch * beams, 0)
        for _ in range(max_words):
            choices = self.output(step.attended).float().log_softmax(-1)
            # A sentence that has ended can only be padded, and at no cost.
            ended = (written == END).any(1)
            choices[ended] = -torch.inf
            choices[:, PADDING] = torch.where(ended, 0.0, -torch.inf)
            scores, best = (scores.view(-1, 1) + choices).view(batch, -1).topk(beams)
            parents, words = (first_beams + best // choices.shape[1]).flatten(), (best % choices.shape[1]).flatten()
            written = torch.cat([written[parents], words[:, None]], dim=1)
            if (written[::beams] == END).any(1).all():  # scores only fall, so no other beam can overtake
                break
            step = self._advance(memory, _Step(*(part[parents] for part in step)), self.embeddings(words))
        return written[::beams]

    def _start(self, states: Tensor, mask: Tensor) -> tuple[_Memory, _Step]:
        half = states.shape[-1] // 2
        last = states[torch.arange(len(states), device=states.device), mask.sum(1) - 1]
        state = self.bridge(torch.cat([last[:, :half], states[:, 0, half:]], dim=-1))
        memory = _Memory(self.bridge(states), ~mask)
        return memory, self._attend(memory, state, torch.zeros_like(state))

    def _advance(self, memory: _Memory, step: _Step, previous: Tensor) -> _Step:
        inputs = torch.cat([previous.to(step.attended.dtype), step.attended], dim=-1)
        return self._attend(memory, *self.lstm(inputs, (step.state, step.cell)))

    def _attend(self, memory: _Memory, state: Tensor, cell: Tensor) -> _Step:
        # Products and sums, since one-row matrix products are slow on a CPU.
        weights = (memory.states * state[:, None]).sum(-1).masked_fill(memory.padding, -torch.inf).softmax(-1)
        summary = (memory.states * weights[..., None]).sum(1)
        return _Step(state, cell, self.attention(torch.cat([state, summary.to(state.dtype)], dim=-1)).tanh())
