import re

import pytest

from hanpane import Document, Mention
from hanpane.tagging.repeated_names import spread_names
from hanpane.tagging.whole_names import complete_names

AMINE = "(1H-indol-4-yl)methylamine"


def after(stage, marked, score=0.9):
    """The text with its mentions between bars, as it is given."""
    text, bars = marked.replace("|", ""), [match.start() - n for n, match in enumerate(re.finditer(r"\|", marked))]
    mentions = [Mention(a, b, text[a:b], "", score) for a, b in zip(bars[::2], bars[1::2], strict=True)]
    for mention in reversed(stage(Document("1", text, mentions)).mentions):
        text = f"{text[: mention.start]}|{mention.text}|{text[mention.end :]}"
    return text


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (f"gave |{AMINE}|, |dihydrochloride| as", f"gave |{AMINE}, dihydrochloride| as"),
        (f"|{AMINE}|.|hydrochloride|", f"|{AMINE}.hydrochloride|"),
        ("Racemic |(2R,3S)-3-bromobutan-2-ol|", "|Racemic (2R,3S)-3-bromobutan-2-ol|"),
        ("racemic |fipronil|", None),
        ("|methanesulfonate|, |hydrochloride| or", None),
        ("|diamine hydrobromide|, |hydrochloride|", None),
        (f"|{AMINE}| and |hydrochloride|", None),
    ],
)
def test_a_name_takes_in_what_changes_its_compound(marked, expected):
    assert after(complete_names, marked) == (expected or marked)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("UM-272 acts. We gave |UM-272|, not UM-2721.", "|UM-272| acts. We gave |UM-272|, not UM-2721."),
        ("|decursin| and decursin", "|decursin| and |decursin|"),
        ("|decursin| and |decursin epoxide|", None),
        ("|lead| may lead to", None),
        ("|DA| and DA", None),
        ("|ALF|" + " ALF" * 7, None),
    ],
)
def test_a_distinctive_name_is_one_wherever_it_stands(marked, expected):
    assert after(spread_names, marked) == (expected or marked)


def test_a_doubtful_name_stays_where_it_was_found():
    assert after(spread_names, "|HPE| and HPE", score=0.5) == "|HPE| and HPE"
