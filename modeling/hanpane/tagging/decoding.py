"""Emissions to spans with confidences."""

from math import inf
from typing import NamedTuple

import numpy as np

from hanpane.models import chain
from hanpane.models.lexicon import EncodedTexts, padded_positions
from hanpane.models.words import BREAK
from hanpane.runtimes.settings import Settings
from hanpane.runtimes.windows import length_groups
from hanpane.tagging.margins import mention_margins

# Words whose margin is this far below zero are O, and add next to nothing to any mention's probability. Without them
# the chain falls apart into short stretches, which decode side by side in a few steps however long the text is.
CERTAIN_MARGIN = 8.0
_TRANSITIONS_A_CALL = 1 << 24
_CELLS_WORTH_A_CALL = 1024


class Spans(NamedTuple):
    """Each mention's first and last word, its type in the CRF's own tags, and the probability of exactly that span."""

    firsts: np.ndarray
    lasts: np.ndarray
    types: np.ndarray
    probabilities: np.ndarray


def decode(emissions: np.ndarray, encoded: EncodedTexts, settings: Settings, transitions: np.ndarray) -> Spans:
    scheme = settings.scheme
    transitions = np.where(scheme.allowed, transitions, -inf).astype(np.float64)
    transitions[-1, -1] = 0.0
    after_break = encoded.gaps == BREAK
    by_tag = np.array(emissions.T, np.float64, order="C")
    by_tag[0] -= settings.mention_bias
    in_doubt = mention_margins(by_tag, after_break, scheme, transitions) > -CERTAIN_MARGIN
    firsts, lengths = _open_stretches(in_doubt, after_break)

    tags = np.zeros(len(emissions), np.int64)
    terms = np.zeros((3, len(emissions)))
    for group in length_groups(lengths, _TRANSITIONS_A_CALL // scheme.size**2, slack=_CELLS_WORTH_A_CALL):
        positions, mask = padded_positions(firsts[group], lengths[group])
        scores = np.moveaxis(by_tag.take(positions, axis=1), 0, -1)
        path, *row_terms = _decode_rows(scores, mask, transitions, settings)
        tags[positions[mask]] = path.T[mask]
        terms[:, positions[mask]] = [term.T[mask] for term in row_terms]

    firsts, lasts = scheme.spans(tags)
    opening, going_on, closing = terms
    going_on[~scheme.continues[tags]] = 0.0
    log_probabilities = opening[firsts] + np.add.reduceat(going_on, firsts) + closing[lasts]
    return Spans(firsts, lasts, scheme.types[tags[firsts]], _calibrated(log_probabilities, settings.temperature))


def _calibrated(log_probabilities: np.ndarray, temperature: float) -> np.ndarray:
    """Divide the log-odds by the temperature."""
    log_probabilities = log_probabilities.clip(max=0.0)
    right, wrong = np.exp(log_probabilities / temperature), (-np.expm1(log_probabilities)) ** (1 / temperature)
    return right / (right + wrong)


def _open_stretches(in_doubt: np.ndarray, after_break: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs of words that are in doubt or next to one that is, as (firsts, lengths). None crosses a break."""
    joined = ~after_break[1:]
    is_open = in_doubt.copy()
    is_open[1:] |= in_doubt[:-1] & joined
    is_open[:-1] |= in_doubt[1:] & joined
    linked = is_open[1:] & is_open[:-1] & joined
    firsts = np.flatnonzero(is_open & np.append(True, ~linked))
    lasts = np.flatnonzero(is_open & np.append(~linked, True))
    return firsts, lasts - firsts + 1


def _decode_rows(scores: np.ndarray, mask: np.ndarray, transitions: np.ndarray, settings: Settings) -> list[np.ndarray]:
    """Give the (words, rows) path and the three terms of its spans' probabilities."""
    lattice = chain.make_lattice(np, scores, mask)
    path = chain.viterbi(np, lattice, transitions)
    sums = chain.posterior(np, lattice, transitions)
    with np.errstate(divide="ignore"):  # B and I cannot close a mention under BIOES
        terms = chain.span_log_probabilities(np, sums, path, np.append(settings.scheme.continues, False))
    return [path[1:-1], *terms]
