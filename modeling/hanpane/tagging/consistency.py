"""Document consistency: a word that is a chemical in one sentence is likely to be one in the next."""

import numpy as np

from hanpane.models.lexicon import EncodedTexts

# Margins count up to this much, so that one long and certain name does not outvote every other use of its words.
LARGEST_MARGIN = 3.0


def consistency_shifts(margins: np.ndarray, encoded: EncodedTexts, strength: float) -> np.ndarray:
    """What moves each margin `strength` of the way to its word's mean over the text."""
    margins = margins.clip(-LARGEST_MARGIN, LARGEST_MARGIN)
    is_telling = np.array([len(form) > 1 and form.isalpha() for form in encoded.forms], bool)
    words = np.flatnonzero(is_telling[encoded.form_ids])
    texts = np.repeat(np.arange(len(encoded.bounds) - 1), np.diff(encoded.bounds))
    _, groups = np.unique(texts[words] * len(encoded.forms) + encoded.form_ids[words], return_inverse=True)
    means = np.bincount(groups, margins[words]) / np.bincount(groups)
    shifts = np.zeros(len(margins))
    shifts[words] = strength * (means[groups] - margins[words])
    return shifts
