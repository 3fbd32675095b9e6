"""Reading the formats that carry mentions."""

import json
import random

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from hanpane.documents import Mention
from hanpane.errors import InputError
from hanpane.formats import read_documents


def gold(path):
    return list(read_documents(path, annotated=True))


def found(document):
    assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
    return [(m.text, m.type, m.ids) for m in document.mentions]


def test_jsonl_takes_mentions_or_untyped_spans(samples):
    first, second = gold(samples / "notes.jsonl")
    assert first.mentions == [Mention(9, 13, "urea", "TRIVIAL", 0.5, ["CID:1176"])]
    assert (second.id, second.mentions) == ("7", [Mention(6, 10, "neon", "")])


def test_pubtator_ids_relations_and_order(samples):
    first, second = gold(samples / "gold.pubtator")
    assert found(first) == [
        ("Urea", "Chemical", ["MESH:D014508"]),
        ("β-carotene", "Chemical", ["MESH:D019207"]),
        ("vitamins A and D", "Chemical", ["MESH:D014801", "MESH:D014807"]),
        ("zorbex", "Chemical", []),
    ]
    assert (second.text, second.mentions) == ("No abstract.", [])


def test_an_empty_title_still_counts_one_character(read):
    (document,) = read("a.pubtator", "1|t|\n1|a|urea\n1\t1\t5\turea\tChemical\n", annotated=True)
    assert found(document) == [("urea", "Chemical", None)]


def test_chemdner_shifts_the_abstracts_offsets(samples):
    first, second = gold(samples / "train.abstracts.txt")
    assert first.text == "On urea.\nWe added β-carotene."
    assert first.mentions == [Mention(3, 7, "urea", "NO CLASS"), Mention(18, 28, "β-carotene", "TRIVIAL")]
    assert second.text == "Nothing here."


def test_chemdner_keeps_an_empty_mention_and_misses_no_document(read, tmp_path):
    (tmp_path / "x.annotations.txt").write_text("1\tT\t2\t2\t\tMULTIPLE\n")
    assert read("x.abstracts.txt", "1\tOn urea\tText\n", annotated=True)[0].mentions == [Mention(2, 2, "", "MULTIPLE")]
    with pytest.raises(InputError, match=r"x.annotations.txt, line 1: document '1' is not in x.abstracts.txt"):
        read("x.abstracts.txt", "2\tOn urea\tText\n", annotated=True)


@pytest.mark.parametrize("name", ["note.txt", "note.ann"])
def test_brat_by_either_file(samples, name):
    (document,) = gold(samples / name)
    assert document.id == "note"
    assert found(document) == [
        ("urea", "Chemical", ["MESH:D014508"]),
        ("sodium\nchloride", "Chemical", None),
        ("β-carotene", "Chemical", None),
    ]


def test_brat_text_that_gained_carriage_returns(samples, read, tmp_path):
    (tmp_path / "note.ann").write_bytes((samples / "note.ann").read_bytes())
    text = (samples / "note.txt").read_bytes().replace(b"\n", b"\r\n")
    assert read("note.txt", text, annotated=True) == gold(samples / "note.txt")


def test_bioc_xml_with_sentences(samples):
    (document,) = gold(samples / "gold.bioc.xml")
    assert document.text == "On urea.\nIt was wet. So was β-carotene."
    assert found(document) == [("urea", "Chemical", ["MESH:D014508"]), ("β-carotene", "Chemical", None)]
    assert [section.name for section in document.sections] == ["title", "abstract"]


def test_bioc_json_in_its_wrappings(samples, read):
    (document,) = gold(samples / "gold.bioc.json")
    assert found(document) == [("neon", "Chemical", ["MESH:D009356"])]
    (record,) = json.loads((samples / "gold.bioc.json").read_bytes())["PubTator3"]
    for value in ({"documents": [record] * 2}, [{"documents": [record]}] * 2, [record] * 2):
        assert read("a.json", json.dumps(value), annotated=True) == [document] * 2
    for name in ("a.json", "a.jsonl"):
        assert read(name, f"{json.dumps(record)}\n" * 2, annotated=True) == [document] * 2


def test_bioc_passages_that_all_start_at_zero(read):
    annotation = {"infons": {"type": "X"}, "text": "neon", "locations": [{"offset": 0, "length": 4}]}
    passages = [{"offset": 0, "text": "Title"}, {"offset": 0, "text": "neon", "annotations": [annotation]}]
    (document,) = read("a.json", json.dumps({"id": "1", "passages": passages}), annotated=True)
    assert (document.text, document.mentions) == ("Title\nneon", [Mention(6, 10, "neon", "X")])


def test_conll_documents_sentences_and_words(samples):
    first, second = gold(samples / "words.conll")
    assert first.text == "We added sodium chloride alum\nurea #"
    assert [first.text[start:end] for start, end in first.words] == first.text.split()
    assert found(first) == [("sodium chloride", "Salt", None), ("alum", "Salt", None), ("urea", "Drug", None)]
    assert (second.id, second.text) == ("2", "Nothing")


def test_conll_without_document_marks_and_with_numbered_words(read):
    documents = read("a.tsv", "# one\n1\tDry\tO\n2\turea\tB-X\n\t\n1\tNeon\tS-X\n", annotated=True)
    assert [(d.text, found(d)) for d in documents] == [
        ("Dry urea", [("urea", "X", None)]),
        ("Neon", [("Neon", "X", None)]),
    ]


def test_conll_agrees_with_seqeval_on_any_tags(read):
    rng = random.Random(0)
    choices = ["O", *(f"{prefix}-{kind}" for prefix in "BIES" for kind in "XY")]
    sentences = [rng.choices(choices, k=rng.randint(1, 8)) for _ in range(300)]
    documents = read("a.conll", "\n".join("".join(f"w {tag}\n" for tag in tags) for tags in sentences), annotated=True)
    for tags, document in zip(sentences, documents, strict=True):
        assert [(m.type, m.start // 2, m.end // 2) for m in document.mentions] == get_entities(tags)


def test_ontonotes(samples):
    first, second = gold(samples / "news.gold_conll")
    assert (first.id, first.text) == ("nw/made/00/up#000", "Acme Chemical Works left Oslo")
    assert found(first) + found(second) == [
        ("Acme Chemical Works", "ORG", None),
        ("Oslo", "GPE", None),
        ("Today", "DATE", None),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Plain words.", "holds no annotations"),
        ("a.csv", "id,text\n1,urea\n", "holds no annotations"),
        ("a.jsonl", '{"id": 1, "text": "urea"}', 'line 1: this record has no "mentions"'),
        ("a.jsonl", '\n{"text": "urea", "spans": [[2, 9]]}', "line 2: the offsets 2 to 9"),
        ("a.jsonl", '{"text": "urea", "spans": [[0.5, 2]]}', "not a whole number"),
        ("a.abstracts.txt", "1\tTitle\tText\n", "X.annotations.txt"),
        ("a.pubtator", "1|t|On urea\n1|a|\n1\t2\t6\turea\tX\n", "line 3: the mention at 2 to 6 is given as 'urea'"),
        ("a.pubtator", "1|t|On urea\n1|a|\n2\t3\t7\turea\tX\n", "line 3: a mention of document '2'"),
        ("a.conll", "Dry O\nurea NN\n", "line 2: expected a word and, last, a tag"),
    ],
)
def test_missing_or_wrong_annotations_are_refused(refusal, name, content, message):
    assert message in refusal(name, content, annotated=True)


@pytest.mark.parametrize(
    "name", ["notes.jsonl", "gold.pubtator", "train.abstracts.txt", "note.txt", "gold.bioc.xml", "words.conll"]
)
def test_mentions_are_read_only_when_asked_for(samples, name):
    plain = list(read_documents(samples / name))
    assert [(d.id, d.text, d.mentions) for d in plain] == [(d.id, d.text, []) for d in gold(samples / name)]


def test_the_limit_on_conll_words(refusal, monkeypatch):
    monkeypatch.setattr("hanpane.formats.annotated.conll.MAX_WORDS", 10)
    assert "line 11: one document is over the limit of 10 words" in refusal("a.conll", "word O\n" * 20)


def test_bioc_that_counts_bytes(read):
    def passage(offset, text, start, name):
        location = {"offset": start, "length": len(name.encode())}
        return {
            "offset": offset,
            "text": text,
            "annotations": [{"infons": {"type": "X"}, "text": name, "locations": [location]}],
        }

    record = {"id": "1", "passages": [passage(0, "5 µM β-pinene", 6, "β-pinene"), passage(16, "α: urea", 20, "urea")]}
    (document,) = read("a.json", json.dumps(record), annotated=True)
    assert [document.text[m.start : m.end] for m in document.mentions] == ["β-pinene", "urea"]


def test_pubtator_with_another_letter_case_and_a_short_relation(read):
    (document,) = read("a.pubtator", "1|t|Urea\n1|a|\n1\t0\t4\turea\tX\n1\tCID\tD1\n", annotated=True)
    assert [mention.text for mention in document.mentions] == ["Urea"]
