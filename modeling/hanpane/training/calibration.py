"""Fitting the temperature that makes a model's confidences true."""

import numpy as np

from hanpane.evaluation.confidence import Confidences

# The earlier temperature weighs about as much as forty mentions, so that a handful cannot move it far.
_TRUST = 5.0
_ROUNDING = 5e-5  # of a score


def fitted_temperature(confidences: Confidences, earlier: float) -> float:
    """The temperature with the least log loss, given confidences that were made at the `earlier` one."""
    scores = confidences.scores.clip(_ROUNDING, 1 - _ROUNDING)
    towards_truth = np.log(scores / (1 - scores)) * np.where(confidences.is_right, 1, -1)
    factors = np.geomspace(1 / 4, 4, 101)
    losses = [np.logaddexp(0, -towards_truth / factor).sum() + _TRUST * np.log(factor) ** 2 for factor in factors]
    return round(float(earlier * factors[np.argmin(losses)]), 2)
