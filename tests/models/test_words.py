import unicodedata
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanpane.models import name_lists
from hanpane.models.lexicon import UNKNOWN, Lexicon
from hanpane.models.name_lists import NameLists
from hanpane.models.plain_text import plain_string, plain_text
from hanpane.models.words import BREAK, JOINED, NEWLINE, SPACE, WORD, split_words

AWKWARD = "abAB12 -\n\r\t\xad\u200b\u0301\ufb01\u2162\u2082\u2122\u2013\xbd\u338f\ud800\U0001d400"


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("2,4-Dinitrophenol", ["2", ",", "4", "-", "Dinitrophenol"]),
        ("NaCl mRNA HCl", ["Na", "Cl", "m", "RNA", "HCl"]),
        ("CO\u2082 Ca\u00b2\u207a", ["CO", "2", "Ca", "2", "+"]),
        ("cipro\ufb02oxacin eth\xadan\u200bol", ["ciprofloxacin", "ethanol"]),
        ("\u03b2\u2011carotene 5\u2032\u2212AMP", ["β", "-", "carotene", "5", "'", "-", "AMP"]),
        ("Fe(\u2162) ABC\u2122", ["Fe", "(", "III", ")", "ABC", "®"]),
        (" \n", []),
    ],
)
def test_plain_forms(text, forms):
    assert split_words(text).forms == forms


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  "])
def test_a_hyphen_at_a_line_end_stays_only_between_two_words(line_end):
    known = {"ciprofloxacin", "cipro", "floxacin", "induced"}.__contains__
    text = "cipro-|floxacin nirma-|trelvir dopamine-|induced 2,4-|dinitro".replace("|", line_end)
    words = split_words(text, known)
    assert " ".join(words.forms) == "ciprofloxacin nirmatrelvir dopamine - induced 2 , 4 - dinitro"
    assert text[words.starts[0] : words.ends[0]] == f"cipro-{line_end}floxacin"
    assert NEWLINE not in words.gaps


def test_gaps():
    assert split_words("a-b c\r\nd\r\n\r\ne\tf").gaps.tolist() == [BREAK, JOINED, JOINED, SPACE, NEWLINE, BREAK, BREAK]


def test_a_word_keeps_its_accents_however_they_are_encoded():
    for form in ("NFC", "NFD"):
        text = unicodedata.normalize(form, "caf\xe9 x")
        words = split_words(text)
        assert (words.forms[0], text[: words.ends[0]]) == ("cafe", text[:-2])


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text(AWKWARD, max_size=30) | st.text(max_size=30), st.booleans())
def test_words_are_ordered_slices_that_hold_all_visible_text(text, known):
    words = split_words(text, lambda _: known)
    edges = np.stack([words.starts, words.ends], axis=1).flatten()
    assert (np.diff(edges) >= 0).all() and (words.starts < words.ends).all() and (edges <= len(text)).all()

    def visible(part):
        return "".join(plain_string(part).replace("-", "").split())

    assert visible("".join(words.forms)) == visible(text)
    for form, start, end in zip(words.forms, words.starts, words.ends, strict=True):
        assert visible(text[start:end]) == visible(form)


def test_name_places_agree_with_a_plain_search():
    random = Random(0)

    def phrase(length):
        return "".join(random.choice(["a", "B", "Cd", "1", "-", " ", " ", "\t"]) for _ in range(length))

    lists = [{" ".join(phrase(random.randint(1, 5)).split()).lower() for _ in range(25)} - {""} for _ in range(2)]
    lexicon = Lexicon([], [], NameLists.build((number, name) for number, names in enumerate(lists) for name in names))
    for _ in range(50):
        text = phrase(30).replace("- ", "-")
        words = lexicon.split(text)
        count = len(words.forms)
        expected = np.zeros((count, 2), int)
        for number, names in enumerate(lists):
            for length in range(1, name_lists.MAX_NAME_WORDS + 1):
                firsts = [
                    first
                    for first in range(count - length + 1)
                    if "\t" not in (found := text[words.starts[first] : words.ends[first + length - 1]])
                    and " ".join(found.split()).lower() in names
                ]
                inner = [name_lists.FIRST, *[name_lists.MIDDLE] * (length - 2), name_lists.LAST]
                for step, place in enumerate(inner if length > 1 else [name_lists.WHOLE]):
                    expected[[first + step for first in firsts], number] = place
        assert lexicon.encode([words]).name_places.tolist() == expected.tolist()


def test_look_up():
    word_ids, char_ids = Lexicon(["urea", "00"], ["a", "b"]).look_up(["Urea", "42", "a\0", "a" * 50 + "b"])
    assert word_ids.tolist() == [2, 3, UNKNOWN, UNKNOWN]
    assert char_ids[2, :3].tolist() == [2, UNKNOWN, 0]
    assert char_ids[3].tolist() == [2] * 31 + [3]


@pytest.mark.parametrize("seed", range(5))
def test_splitting_agrees_with_the_pattern_alone_and_in_a_batch(seed):
    random = Random(seed)
    pieces = [*"aaAA11--(ßα中😀\ud800\x00\x1c\u1680\u0301ﬁ  \t\n\r", "-\n", "\r\n"]
    texts = ["".join(random.choices(pieces, k=random.choice([0, 1, 30]))) for _ in range(60)]
    lexicon = Lexicon([], [])
    for text in texts:
        parts = WORD.split(plain_text(text, lambda _: False).text)
        gaps = [3 if "\t" in gap else min(max(map(gap.count, "\r\n")), 2) + bool(gap) for gap in parts[:-1:2]]
        words = lexicon.split(text)
        assert (words.forms, words.gaps.tolist()[1:]) == (parts[1::2], gaps[1:])
    together, apart = lexicon.split_and_encode(texts), lexicon.encode(list(map(lexicon.split, texts)))
    assert together.forms == apart.forms
    assert all(np.array_equal(value, getattr(apart, name)) for name, value in list(vars(together).items())[1:])
