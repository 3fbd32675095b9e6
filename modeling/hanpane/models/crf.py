"""A batched linear-chain conditional random field."""

from math import inf
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .chain import Array, expected_transitions, make_lattice, max_marginals, posterior, viterbi
from .tags import UNLABELLED


def _arrays(*tensors: Tensor) -> tuple[ModuleType, list[Array]]:
    """On a CPU, a loop of tiny steps runs about three times as fast in numpy."""
    if tensors[0].device.type == "cpu":
        return np, [tensor.detach().numpy() for tensor in tensors]
    return torch, [tensor.detach() for tensor in tensors]


def _by_word(lattice: Array) -> Tensor:
    """(steps, states, batch) to (batch, words, tags)."""
    return torch.as_tensor(lattice)[1:-1, :-1].permute(2, 0, 1)


class _LogPartition(torch.autograd.Function):
    """The gradient of log Z is the marginals, so autograd need not record the loop."""

    @staticmethod
    def forward(context: Any, emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
        xp, (scores, matrix, present) = _arrays(emissions, transitions, mask)
        with np.errstate(divide="ignore", invalid="ignore"):  # a row with no path; `loss` reports it
            context.sums = posterior(xp, make_lattice(xp, scores, present), matrix)
        return torch.as_tensor(context.sums.log_partition)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        xp, (row_weights,) = _arrays(gradient)
        sums = context.sums
        transitions = torch.as_tensor(expected_transitions(xp, sums, row_weights))
        return _by_word(sums.forward * sums.backward * row_weights), transitions, None


class _MaxMarginals(torch.autograd.Function):
    """Few callers want this gradient, so autograd records the loop only once it is asked for."""

    @staticmethod
    def forward(context: Any, emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
        context.save_for_backward(emissions, transitions, mask)
        xp, (scores, matrix, present) = _arrays(emissions, transitions, mask)
        return _by_word(max_marginals(xp, make_lattice(xp, scores, present), matrix)).clone()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        *saved, mask = context.saved_tensors
        emissions, transitions = inputs = [tensor.detach().requires_grad_() for tensor in saved]
        with torch.enable_grad():
            scores = _by_word(max_marginals(torch, make_lattice(torch, emissions, mask), transitions))
        by_emissions, by_transitions = torch.autograd.grad(scores, inputs, gradient.masked_fill(scores.isinf(), 0))
        return by_emissions, by_transitions, None


class CRF(nn.Module):
    """Scores a path as the sum of its emissions and its transitions, including one from and one to the edge.

    Emissions are (batch, words, tags). A mask is (batch, words); each unbroken run of it is a sequence.

    Args:
        num_tags: The number of tags.
        allowed: (tags + 1, tags + 1) booleans, from row to column; the last of each is the sequence's edge.
    """

    def __init__(self, num_tags: int, *, allowed: np.ndarray | None = None) -> None:
        super().__init__()
        self.num_tags = num_tags
        self.transitions = nn.Parameter(torch.zeros(num_tags + 1, num_tags + 1))
        self.allowed = np.ones((num_tags + 1, num_tags + 1), bool) if allowed is None else allowed

    def constrained_transitions(self) -> Tensor:
        forbidden = torch.as_tensor(~self.allowed, device=self.transitions.device)
        transitions = self.transitions.double().masked_fill(forbidden, -inf)
        transitions[-1, -1] = 0.0  # padding is free
        return transitions

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None) -> Tensor:
        """The negative log-likelihood of each row, (batch,).

        `tags` is (batch, words), where -100 allows any tag, or (batch, words, tags) booleans, true where allowed.
        """
        mask = self._mask(emissions, mask)
        if tags.dim() == 2:
            every_tag = torch.arange(self.num_tags, device=tags.device)
            tags = (tags[..., None] == every_tag) | (tags[..., None] == UNLABELLED)
        emissions = emissions.double()
        both = torch.cat([emissions, emissions.masked_fill(~tags, -inf)])
        everything, gold = _LogPartition.apply(both, self.constrained_transitions(), mask.repeat(2, 1)).chunk(2)
        impossible = everything.isfinite() & ~gold.isfinite()
        if impossible.any():
            raise ValueError(
                f"Row {int(impossible.nonzero()[0])} has labels that are no valid sequence, such as I- after O. "
                "Start each mention with B-, and give -100 to words whose label is unknown."
            )
        return (everything - gold).float()

    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """The best path, (batch, words), with -100 at padding."""
        path = torch.as_tensor(viterbi(*self._lattice(emissions, mask)))[1:-1].T
        return path.masked_fill(path == self.num_tags, UNLABELLED)

    def marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """The probability of each tag at each word; zero at padding."""
        sums = posterior(*self._lattice(emissions, mask))
        return _by_word(sums.forward * sums.backward).float()

    def max_marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """The score of the best path through each tag, which is 0 along the Viterbi path and lower elsewhere."""
        mask = self._mask(emissions, mask)
        return _MaxMarginals.apply(emissions.double(), self.constrained_transitions(), mask).float()

    def _lattice(self, emissions: Tensor, mask: Tensor | None) -> tuple[ModuleType, Array, Array]:
        tensors = emissions.double(), self.constrained_transitions(), self._mask(emissions, mask)
        xp, (scores, transitions, present) = _arrays(*tensors)
        return xp, make_lattice(xp, scores, present), transitions

    @staticmethod
    def _mask(emissions: Tensor, mask: Tensor | None) -> Tensor:
        return emissions.new_ones(emissions.shape[:2], dtype=torch.bool) if mask is None else mask.bool()
