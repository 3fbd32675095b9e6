from itertools import pairwise

import numpy as np
import pytest

from hanpane.runtimes import windows


def test_each_word_is_kept_once_with_context_from_its_own_text():
    bounds = np.cumsum([0, 0, 1, 512, 513, 0, *np.random.default_rng(0).integers(0, 3000, 20)])
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    seen = []
    for rows in windows.window_rows(bounds, 2048):
        assert rows.mask.size <= 2048 and rows.mask.shape[1] <= windows.WINDOW_WORDS
        for positions, mask, kept in zip(*rows, strict=True):
            read, kept = positions[mask], positions[kept]
            (owner,) = set(owners[read])
            assert read[0] == max(kept[0] - windows.OVERLAP_WORDS, bounds[owner])
            assert read[-1] == min(kept[-1] + windows.OVERLAP_WORDS, bounds[owner + 1] - 1)
            seen += kept.tolist()
    assert sorted(seen) == list(range(bounds[-1]))


@pytest.mark.parametrize("unit", ["Some acetic acid. ", "one two ", "chloro-", "a"])
def test_passages_cover_the_text_and_cut_no_word(unit, monkeypatch):
    monkeypatch.setattr(windows, "PASSAGE_CHARACTERS", 100)
    text = unit * 200 + "."
    parts = [text[start:end] for start, end in windows.passages(text)]
    assert len(parts) > 1 and "".join(parts) == text
    assert not any(left[-1].isalpha() and right[0].isalpha() for left, right in pairwise(parts))
    assert "." not in unit or all(part.startswith("Some") for part in parts)
