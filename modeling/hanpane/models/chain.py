"""Inference on a linear chain, written once for numpy and torch: `xp` is either module.

A lattice is (steps, states, batch). Its states are the tags and, last, the edge: the only state open at padding and
at the two steps added around each row. Start and end transitions are then a row and a column of one matrix, and no
loop needs a mask.
"""

from math import inf
from types import ModuleType
from typing import Any, NamedTuple

Array = Any
# Keeps exp() of a very unlikely tag above zero in float64, in case the constraints leave no other path.
_WIDEST_GAP = 200.0


class Posterior(NamedTuple):
    """Scaled forward-backward messages. The marginals are `forward * backward`."""

    log_partition: Array  # (batch,)
    forward: Array
    backward: Array
    potentials: Array  # exp(lattice), divided by each step's scale
    weights: Array  # exp(transitions)


def make_lattice(xp: ModuleType, emissions: Array, mask: Array) -> Array:
    """Take (batch, words, tags) scores and a (batch, words) boolean mask."""
    batch, words, tags = emissions.shape
    lattice = xp.full((words + 2, tags + 1, batch), -inf, dtype=xp.float64, device=emissions.device)
    lattice[1:-1, :-1] = xp.moveaxis(xp.where(mask[..., None], emissions, -inf), 0, -1)
    lattice[:, -1] = 0.0
    lattice[1:-1, -1][mask.T] = -inf
    return lattice


def posterior(xp: ModuleType, lattice: Array, transitions: Array) -> Posterior:
    """Sum over paths. Working in probabilities makes each step one matrix product."""
    peaks = xp.amax(lattice, axis=1, keepdims=True)
    potentials = xp.exp(xp.clip(lattice - peaks, -_WIDEST_GAP, None)) * (lattice > -inf)
    weights = xp.exp(transitions)
    incoming = weights.T
    forward, backward, scales = xp.empty_like(lattice), xp.empty_like(lattice), xp.ones_like(peaks)

    message = forward[0] = potentials[0]
    for step in range(1, len(lattice)):
        message = (incoming @ message) * potentials[step]
        scale = scales[step] = message.sum(0)
        message = forward[step] = message / scale
    potentials = potentials / scales
    message = backward[-1] = xp.ones_like(message)
    for step in range(len(lattice) - 1, 0, -1):
        message = backward[step - 1] = weights @ (potentials[step] * message)
    return Posterior((xp.log(scales) + peaks).sum(0)[0], forward, backward, potentials, weights)


def expected_transitions(xp: ModuleType, sums: Posterior, row_weights: Array) -> Array:
    """How often each transition is taken, summed over the batch with a weight for each row."""
    arriving = sums.potentials[1:] * sums.backward[1:] * row_weights
    return sums.weights * xp.tensordot(sums.forward[:-1], arriving, ([0, 2], [0, 2]))


def best_arrivals(xp: ModuleType, lattice: Array, transitions: Array) -> Array:
    """The score of the best path up to each state, without that state's own emission."""
    arrivals = [xp.zeros_like(lattice[0])]
    transitions = transitions[:, :, None]
    for scores in lattice[:-1]:
        arrivals.append(xp.amax((arrivals[-1] + scores)[:, None] + transitions, axis=0))
    return xp.stack(arrivals)


def viterbi(xp: ModuleType, lattice: Array, transitions: Array) -> Array:
    """The best path, as (steps, batch) states."""
    scores = best_arrivals(xp, lattice, transitions) + lattice
    edge = len(transitions) - 1
    path = xp.full((len(lattice), lattice.shape[2]), edge, dtype=xp.int64, device=lattice.device)
    for step in range(len(lattice) - 2, 0, -1):
        path[step] = (scores[step] + transitions[:, path[step + 1]]).argmax(0)
    return path


def max_marginals(xp: ModuleType, lattice: Array, transitions: Array) -> Array:
    """The score of the best path through each state, less that of the best path of all."""
    departures = xp.flip(best_arrivals(xp, xp.flip(lattice, (0,)), transitions.T), (0,))
    scores = best_arrivals(xp, lattice, transitions) + lattice + departures
    return scores - xp.amax(scores, axis=1, keepdims=True)


def span_log_probabilities(xp: ModuleType, sums: Posterior, path: Array, continues: Array) -> tuple[Array, ...]:
    """Three (words, batch) terms: opening, going on, and closing at each word of `path`.

    The probability that words s..e are exactly one mention, tagged as in `path`, is
    `exp(opening[s] + going_on[s + 1 : e + 1].sum() + closing[e])`. `continues` marks the states that extend a mention.
    """
    steps = xp.arange(1, len(path) - 1, device=path.device)[:, None]
    rows = xp.arange(path.shape[1], device=path.device)
    states = path[1:-1]
    closed = (sums.weights * ~continues) @ (sums.potentials * sums.backward)
    opening = sums.forward[steps, states, rows]
    going_on = sums.weights[path[:-2], states] * sums.potentials[steps, states, rows]
    return xp.log(opening), xp.log(going_on), xp.log(closed[steps + 1, states, rows])
