import gzip
import tracemalloc
from random import Random

import pytest

from hanpane.corpora import replacement
from hanpane.corpora.paraphrase_pairs import paraphrase_pairs
from hanpane.corpora.paraphrases import Paraphrases
from hanpane.corpora.publishing import built
from hanpane.corpora.replacement import Phrases, Synonyms, swapped, virtual_examples
from hanpane.corpora.replacement_names import is_held_out, usable_names
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError, InputError
from hanpane.indexing.sources import Compound

NAMES = [
    ["urea", "carbamide"],
    ["acetic acid", "ethanoic acid"],
    ["sodium", "natrium"],
    ["sodium chloride", "halite"],
    ["(+)-catechin", "cianidanol"],
    ["benzene"],
]
COMPOUNDS = [Compound("pubchem", f"CID:{number}", names) for number, names in enumerate(NAMES, 1)]


@pytest.mark.parametrize(
    "name",
    [
        *("release", "Control", "metabolite", "hishigado white lp", "a nitrile", "TEGDME", "acidum aceticum"),
        *("toluene, m-ethyl-", "ethanol [usan]", "benzene;ethanol", "( )-borneol", "2-(methylamine", "urea solution"),
    ],
)
def test_junk_and_ordinary_words_are_no_names(name):
    assert usable_names(Compound("pubchem", "CID:1", [name, "urea"])) == ["urea"]


def test_names_lose_title_and_upper_case_but_keep_locants():
    names = ["Acetic Acid", "ACETIC ACID", "ETHANOIC ACID", "N,N-dimethylamine", "platinum", "2-amino-1-butanol"]
    assert usable_names(Compound("mesh", "MESH:1", names)) == ["acetic acid", "ethanoic acid", *names[3:]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sodium chloride, sodium and UREA.", ["Sodium chloride", "sodium", "UREA"]),
        ("A salt (sodium chloride) and (urea, 5 g).", ["sodium chloride", "urea"]),
        ("Both (+)\u2010catechin and ((+)-catechin)", ["(+)\u2010catechin", "(+)-catechin"]),
        ("Thiourea, 2-chloro-acetic acid and urease", []),
        ("sodium, chloride and acetic\nacid", ["sodium", "acetic\nacid"]),
    ],
)
def test_the_longest_whole_names_are_found(text, names):
    synonyms = Synonyms(COMPOUNDS, Phrases([text]).may_hold, seed=0)
    assert [text[start:end] for start, end in synonyms.find(text)] == names


def test_a_shared_name_means_the_compound_that_lists_it_first():
    salt = Compound("pubchem", "CID:9", ["urea nitrate", "urea"])
    assert Synonyms([salt, *COMPOUNDS], bool, seed=0).other_name("urea", "+P", Random(0)) == "carbamide"


def test_swapping_keeps_the_text_between_mentions_and_their_offsets():
    random = Random(0)
    for _ in range(200):
        text = "".join(random.choices("ab ", k=30))
        edges = sorted(random.sample(range(31), 6))
        mentions = [Mention(a, b, text[a:b], "T") for a, b in zip(edges[::2], edges[1::2], strict=True)]
        names = random.choices([None, "x", "long name"], k=3)
        copy = swapped(Document("", text, mentions), names)
        assert [(m.text, m.type) for m in copy.mentions] == [
            (name, "") if name else (m.text, "T") for m, name in zip(mentions, names, strict=True)
        ]
        assert swapped(copy, [m.text for m in mentions]).text == text


def test_virtual_examples_in_both_forms():
    text = "Urea is made. We saw benzene. Nothing else."
    documents = [Document("1", text, [Mention(0, 4, "Urea", "T"), Mention(21, 28, "benzene", "T")])]
    assert [copy.text for copy in virtual_examples(documents, COMPOUNDS, "+P", seed=0)] == ["Carbamide is made."]
    copies = virtual_examples(documents, COMPOUNDS, "-P", seed=0)
    assert [len(copy.mentions) for copy in copies] == [1, 1, 0]
    assert copies[1].text in {f"We saw {name}." for names in NAMES for name in names}


def test_held_out_compounds_appear_in_neither_form():
    held_out = {name for compound in COMPOUNDS if is_held_out(compound, 0.5) for name in compound.names}
    documents = [Document(str(n), f"Run {n} used a lot of {NAMES[n % 6][0]}.") for n in range(120)]
    rows = list(paraphrase_pairs(documents, COMPOUNDS, count=500, seed=0, held_out=0.5))
    assert held_out
    assert rows
    assert held_out.isdisjoint(name for row in rows for name in row["synonyms"] + row["random_names"])


def test_memory_does_not_grow_with_the_source(monkeypatch):
    monkeypatch.setattr(replacement, "_RANDOM_COMPOUNDS", 50)

    def kept_bytes(count):
        source = (Compound("pubchem", f"CID:{n}", [f"{n % 90}-{n // 90}-butanol"]) for n in range(count))
        tracemalloc.start()
        Synonyms(source, {"urea"}.__contains__, seed=0)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert kept_bytes(8000) < 2 * kept_bytes(500)


def test_the_builder_reads_cid_synonym_and_is_seeded(tmp_path):
    lines = [f"{number}\t{name}\n" for number, names in enumerate(NAMES, 1) for name in ["57-13-6", *names]]
    source, text = tmp_path / "CID-Synonym-filtered.gz", tmp_path / "text.txt"
    source.write_bytes(gzip.compress("".join(lines).encode()))
    text.write_text(" ".join(f"Flask {n} held urea and acetic acid. It held benzene at first." for n in range(9)))

    def rows(seed):
        with built(Paraphrases, text=[text], synonyms=[source], count=5, seed=seed) as splits:
            return splits["train"].to_list()

    first = rows(1)
    assert len(first) == 5
    assert first == rows(1) != rows(2)
    for row in first:
        assert row["same_compound"] == row["text"].replace("urea", "carbamide").replace("acetic", "ethanoic")
        assert row["random_compound"] == "{} {} and {}.".format(row["text"][:12], *row["random_names"])

    text.write_text("This sentence names no compound at all.")
    with pytest.raises(HanpaneError, match="no sentence names"):
        rows(1)
    source.write_bytes(gzip.compress(b"1\turea\ncarbamide\n"))
    with pytest.raises(InputError, match="line 2"):
        rows(1)
