"""The bundled model through Tagger."""

import subprocess
import sys
from itertools import count, islice, pairwise
from random import Random

import pandas
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanpane import Document, HanpaneError, Mention, Tagger
from hanpane.documents import Block, Section
from hanpane.runtimes import windows
from hanpane.tagging import decoding

from ..texts import ABSTRACTS

FRAGMENTS = [
    "urea",
    "NaCl",
    "2,4-",
    " ",
    "-\n",
    "\n\n",
    "\u200b",
    "\u0301",
    "\ufb01",
    "\u2082",
    "\ud800",
    "(",
    ")",
    "😀",
]
any_text = st.lists(st.sampled_from(FRAGMENTS + ABSTRACTS) | st.text(max_size=5), max_size=12).map("".join)


@pytest.fixture(scope="module")
def tagger():
    return Tagger(device="cpu")


def names(document):
    return [mention.text for mention in document.mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\u200bWe\u200d gave them mor\xadphine.", ["mor\xadphine"]),
        ("\r\n\tAdd KCl.\r\n\r\n  Add KCl.", ["KCl", "KCl"]),
        ("The catalyst was copper(II) sulfate.", ["copper(II) sulfate"]),
        ("They lacked vitamin C. Iron was normal.", ["vitamin C", "Iron"]),
        ("Fields were sprayed with 2,4-D.", ["2,4-D"]),
        ("Adults received ensitrelvir.", ["ensitrelvir"]),
        ("3,5-Dichloroaniline", ["3,5-Dichloroaniline"]),
        ("ethanol\tmethanol\n\nacetic acid", ["ethanol", "methanol", "acetic acid"]),
        ("The oil is rich in \u03b1\u2011tocopherol.", ["\u03b1\u2011tocopherol"]),
        ("Cells were exposed to H\u2082O\u2082 for an hour.", ["H\u2082O\u2082"]),
        ("She was given \ufb02uoxetine.", ["\ufb02uoxetine"]),
        ("He was treated with amoxi-\ncillin and folic\nacid.", ["amoxi-\ncillin", "folic\nacid"]),
        ("EFFECTS OF CAFFEINE ON SLEEP IN RATS", ["CAFFEINE"]),
        ("These findings lead to new questions.", []),
        ("[UNK] acetone [PAD]", ["acetone"]),
        ("", []),
        (" \n\u200b", []),
    ],
)
def test_kinds_of_text(tagger, text, expected):
    assert names(tagger.tag([text])[0]) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(any_text, max_size=5))
def test_mentions_are_ordered_slices_that_do_not_depend_on_the_batch(tagger, texts):
    for text, document in zip(texts, tagger.tag(texts), strict=True):
        assert document.text == text
        assert all(text[m.start : m.end] == m.text != "" and 0 <= m.score <= 1 for m in document.mentions)
        assert all(left.end <= right.start for left, right in pairwise(document.mentions))
        assert document.mentions == tagger.tag([text])[0].mentions


def test_threads_and_the_word_cache_change_nothing(tagger):
    random = Random(0)
    texts = [" ".join(random.choices(ABSTRACTS, k=random.randint(1, 40))) for _ in range(150)]
    backwards = Tagger(device="cpu", threads=3).tag(texts[::-1])
    assert [document.mentions for document in tagger.tag(texts)] == [d.mentions for d in backwards[::-1]]


def test_a_long_text_is_tagged_whole_across_windows_and_passages(tagger, monkeypatch):
    monkeypatch.setattr(windows, "PASSAGE_CHARACTERS", 20_000)
    random = Random(0)
    text = "".join("It was late. " * random.randrange(9) + "We added 2-chlorobenzoic acid. " for _ in range(1000))
    document, after = tagger.tag([text, "We added urea."])
    assert names(document) == ["2-chlorobenzoic acid"] * 1000
    assert all(text[mention.start : mention.end] == mention.text for mention in document.mentions)
    assert (after.id, names(after)) == ("2", ["urea"])


def test_skipping_certain_words_gives_the_whole_chains_result(tagger, monkeypatch):
    quick = [mention for document in tagger.tag(ABSTRACTS) for mention in document.mentions]
    monkeypatch.setattr(decoding, "CERTAIN_MARGIN", float("inf"))
    whole = [mention for document in tagger.tag(ABSTRACTS) for mention in document.mentions]
    assert [(m.start, m.end) for m in quick] == [(m.start, m.end) for m in whole] != []
    assert [m.score for m in quick] == pytest.approx([m.score for m in whole], abs=0.002)


def test_torch_agrees_with_onnx(tagger):
    for fast, exact in zip(tagger.tag(ABSTRACTS), Tagger(runtime="torch", device="cpu").tag(ABSTRACTS), strict=True):
        assert [(m.start, m.end, m.type) for m in fast.mentions] == [(m.start, m.end, m.type) for m in exact.mentions]
        assert [m.score for m in fast.mentions] == pytest.approx([m.score for m in exact.mentions], abs=0.05)


def test_the_threshold_keeps_the_confident_mentions(tagger):
    mentions = tagger.tag([" ".join(ABSTRACTS)])[0].mentions
    median = sorted(mention.score for mention in mentions)[len(mentions) // 2]
    kept = Tagger(device="cpu", threshold=median).tag([" ".join(ABSTRACTS)])[0].mentions
    assert kept == [mention for mention in mentions if mention.score >= median] != mentions


def test_a_short_form_takes_its_long_forms_identity():
    long, short, later, *_ = (
        Tagger(device="cpu", link=True).tag(["Streptozotocin (STZ) was given. STZ hurt."])[0].mentions
    )
    assert (short.text, later.text) == ("STZ", "STZ")
    assert "MESH:D013311" in long.ids == short.ids == later.ids


def test_a_given_document_keeps_its_id_and_is_not_changed(tagger):
    gold = Document("x", "We added urea.", [Mention(0, 2, "We", "PERSON")])
    (tagged,) = tagger.tag([gold])
    assert (tagged.id, names(tagged), names(gold)) == ("x", ["urea"], ["We"])


def test_an_endless_stream_is_read_as_it_goes(tagger):
    assert [document.id for document in islice(tagger.stream("" for _ in count()), 2)] == ["1", "2"]


def test_wrong_calls_say_how_to_mend_them(tagger):
    with pytest.raises(TypeError, match=r"tag\(\[text\]\)"):
        tagger.tag("urea")
    with pytest.raises(TypeError, match="Text 2 is of type NoneType"):
        tagger.tag(["urea", None])
    with pytest.raises(HanpaneError, match="between 0 and 1"):
        Tagger(threshold=90)


def test_a_mapping_gives_ids_and_a_table_is_sent_to_tag_table(tagger):
    assert [(d.id, names(d)) for d in tagger.tag({7: "We added urea.", "urea": ""})] == [("7", ["urea"]), ("urea", [])]
    columns = {"text": ["We added urea."]}
    for table in (columns, pandas.DataFrame(columns), pyarrow.table(columns)):
        with pytest.raises(TypeError, match="tag_table"):
            tagger.tag(table)
    assert names(tagger.tag(pandas.Series(columns["text"]))[0]) == ["urea"]


def test_tagging_imports_no_heavy_library():
    code = """
import sys, hanpane, hanpane.models
assert "numpy" not in sys.modules
assert hanpane.Tagger(device="cpu", link=True).tag(["We added urea."])[0].mentions[0].ids
print(sorted({"torch", "transformers", "huggingface_hub", "pyarrow"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("sections", "blocks", "is_whole"),
    [
        ([Section(0, 20, "title"), Section(21, 40, "abstract")], [], False),
        ([Section(0, 40, "Methods")], [Block(0, 20, "heading")], False),
        ([Section(0, 20, page=1), Section(21, 40, page=2)], [], True),
        ([Section(0, 40, "Methods")], [Block(0, 40, "table")], False),
        ([Section(0, 40, "Claims")], [], True),
        ([], [], True),
    ],
)
def test_a_name_stops_at_a_title_or_heading_but_not_at_a_page(tagger, sections, blocks, is_whole):
    text = "We then added sodium\nchloride to cells."
    (document,) = tagger.tag([Document("1", text, sections=sections, blocks=blocks)])
    assert names(document) == (["sodium\nchloride"] if is_whole else ["sodium", "chloride"])
    assert document.text == text


def test_a_name_stops_at_the_end_of_a_paragraph(tagger):
    text = "The cells were then washed. " * 6 + "We added sodium\nchloride and 2-chloro-\nethanol."
    (document,) = tagger.tag([Document("1", text, sections=[Section(0, len(text), "Methods")])])
    assert names(document) == ["sodium", "chloride", "2-chloro-\nethanol"]
