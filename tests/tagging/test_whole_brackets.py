import re
from itertools import pairwise
from random import Random

import pytest

from hanpane import Document, Mention
from hanpane.tagging.whole_brackets import close_brackets


def mended(marked):
    """Mentions are marked with bars."""
    text, bars = marked.replace("|", ""), [match.start() - n for n, match in enumerate(re.finditer(r"\|", marked))]
    mentions = [Mention(start, end, text[start:end], "") for start, end in zip(bars[::2], bars[1::2], strict=True)]
    return close_brackets(Document("1", text, mentions))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("of (|4-bromophenyl)methanol| (2 g)", ["(4-bromophenyl)methanol"]),
        ("([(|2-furyl)methyl]amine|, 2 g)", ["[(2-furyl)methyl]amine"]),
        ("gave (6R, |7R)-7-aminooctan-6-ol|", ["(6R, 7R)-7-aminooctan-6-ol"]),
        ("(|spiro[indane-1,2'-oxirane|])", ["spiro[indane-1,2'-oxirane]"]),
        ("(|polyethylene glycol)|", ["polyethylene glycol"]),
        ("|(ethanol|, 2 ml)", ["ethanol"]),
        ("(|“SPDP|”)", ["SPDP"]),
        ("(|copper(II)|)", ["copper(II)"]),
        ("[|2-furyl)methanol|", ["2-furyl)methanol"]),
        ("(from |2-furyl)methanol|", ["2-furyl)methanol"]),
    ],
)
def test_half_a_pair_is_completed_or_dropped(marked, expected):
    assert [mention.text for mention in mended(marked).mentions] == expected


def test_mentions_stay_spans_of_the_text_and_apart():
    random = Random(0)
    for _ in range(2000):
        pieces = (
            "".join(random.choices(["(", ")", "[", "]", "a", "1R,"], k=random.randint(n % 2, 4))) for n in range(7)
        )
        document = mended("|".join(pieces))
        assert all(m.text and m.text == document.text[m.start : m.end] for m in document.mentions)
        assert all(left.end <= right.start for left, right in pairwise(document.mentions))
