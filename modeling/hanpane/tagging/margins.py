"""Each word's mention-or-not margin, without a loop over the words.

A word's own emissions do not give it: under the CRF's constraints I can score high on any word where no mention can
begin or end. The margin is that of the best whole mention over the word, against O for the same words.
"""

import numpy as np

from hanpane.models.tags import TagScheme

# Running sums are in fixed point, so that they do not depend on what comes earlier in the batch.
_UNIT = 1 << 12
_IMPOSSIBLE = -(1 << 24)


def mention_margins(
    emissions: np.ndarray, after_break: np.ndarray, scheme: TagScheme, transitions: np.ndarray
) -> np.ndarray:
    """Transitions count at their most favourable, so a word with a negative margin is O on the Viterbi path.

    Args:
        emissions: (tags, words).
        transitions: With -inf where forbidden, and the edge last.
    """
    is_outside = ~np.append(scheme.continues, False)
    may_close = scheme.allowed[:, 0]
    entering = (transitions[may_close, :-1] - transitions[may_close, :1]).max(0)
    extending = transitions[:-1, :-1].max(0) - transitions[0, 0]
    leaving = (transitions[:-1, is_outside] - transitions[0, is_outside]).max(1)
    staying_open = np.where(scheme.allowed[:-1, ~is_outside].any(1), 0.0, -np.inf)

    def best(role: np.ndarray, bonus: np.ndarray) -> np.ndarray:
        tags = np.flatnonzero(role & np.isfinite(bonus))
        scores = (emissions[tags] + bonus[tags, None]).max(0) - emissions[0]
        return np.ceil(scores * _UNIT).astype(np.int64)

    whole, first = best(scheme.begins, entering + leaving), best(scheme.begins, entering + staying_open)
    middle, last = best(scheme.continues, extending + staying_open), best(scheme.continues, extending + leaving)
    middle[after_break] = last[after_break] = _IMPOSSIBLE

    through = middle.cumsum()
    before = through - middle
    opened = np.maximum.accumulate(first - through) + through  # the best start of a mention, up to this word
    closed = np.maximum.accumulate((last + before)[::-1])[::-1] - before  # the best rest of one, from this word
    whole[:-1] = np.maximum(whole[:-1], opened[:-1] + closed[1:])
    whole[1:] = np.maximum(whole[1:], opened[:-1] + last[1:])
    return whole / _UNIT
