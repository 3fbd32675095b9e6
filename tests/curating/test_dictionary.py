import random
import re
from types import SimpleNamespace

import pytest

from hanpane import Document, InputError, Mention, Tagger
from hanpane.linking import dictionary
from hanpane.linking.known_names import KnownNames
from hanpane.tagging.stages import make_stages

ASPIRIN, UREA = "BSYNRYMUTXBXSQ-UHFFFAOYSA-N", "XSQUKJJJFZCRTK-UHFFFAOYSA-N"
SETTINGS = SimpleNamespace(
    mention_types=("TRIVIAL", "IDENTIFIER", "ABBREVIATION"),
    abbreviations=True,
    two_letter_abbreviations=False,
    whole_brackets=False,
    whole_names=False,
    repeated_names=False,
)


@pytest.fixture
def tag(tmp_path):
    """Runs the stages on a text in which «» mark what a model found."""

    def run(marked, *files):
        paths = [tmp_path / f"list{number}.csv" for number in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_text(content, encoding="utf-8")
        document = Document("1", re.sub("[«»]", "", marked))
        for number, match in enumerate(re.finditer("«(.*?)»", marked)):
            start = match.start() - 2 * number
            document.mentions.append(Mention(start, start + len(match[1]), match[1], "TRIVIAL", 0.6))
        options = {"link": False, "index": None, "threshold": 0.5, "two_letter_abbreviations": None}
        for stage in make_stages(SETTINGS, dictionary=paths, **options):
            document = stage(document)
        assert all(document.text[mention.start : mention.end] == mention.text for mention in document.mentions)
        return document.mentions

    return run


def texts(mentions):
    return [mention.text for mention in mentions]


def found(names, text):
    return [text[start:end] for start, end in KnownNames(names).find(text)]


def test_a_missed_name_is_found_with_its_identity(tag):
    (mention,) = tag("We gave zb 17.", "name,synonyms,id,smiles\nzorbanib,ZB-17,LAB:1,OC(=O)c1ccccc1OC(C)=O\n")
    assert (mention.text, mention.type, mention.score, mention.evidence) == ("zb 17", "IDENTIFIER", 1, "dictionary")
    assert (mention.name, mention.ids, mention.inchikey, mention.formula) == ("zorbanib", ["LAB:1"], ASPIRIN, "C9H8O4")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("LAB-17", "LAB–17"),
        ("LAB-17", "lab17"),
        ("LAB17", "LAB\u00a017"),
        ("foo glycol", "Foo-Glycol"),
        ("foo glycol", "foo\nglycol"),
        ("zorbanib", "zor\u00adbanib"),
        ("alpha-zorbene", "α-zorbene"),
        ("∆9-zorbol", "delta9-zorbol"),
        ("zorbine sulfate", "zorbine sulphate"),
        ("tert-zorbol", "t-zorbol"),
        ("zorbéine", "ZORBEINE"),
        ("(-)-zorbol", "(−)-zorbol"),
        ("[3H]zorbol(II)", "(3H)zorbol(II)"),
        ("zorbic acid, methyl ester", "zorbic acid methyl ester"),
        ("2'-zorbol", "2′-zorbol"),
        ("zorbol 3″", "zorbol 3″"),
    ],
)
def test_names_match_as_in_linking(tag, name, written):
    mentions = tag(f"😀 Then ({written}) was added.", f'name,id\n"{name}",LAB:1\n')
    assert [(mention.text, mention.ids) for mention in mentions] == [(written, ["LAB:1"])]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("LAB-17", "LAB-170, XLAB-17, LAB-17b, LAB-17-2 and LAB-17.5"),
        ("LAB-17", "in the lab. 17 rats; the lab (17); LAB\t17"),
        ("isatin", "this is a tin"),
        ("foo glycol", "foo, glycol and foo/glycol and foo\n\nglycol"),
        ("CO", "Co and co"),
        ("CAPS", "screw caps"),
        ("1,2-zorbol", "12-zorbol"),
        ("(+)-zorbol", "(-)-zorbol and zorbol"),
    ],
)
def test_what_only_looks_like_a_name_is_not_found(tag, name, text):
    assert tag(text, f'name,id\n"{name}",LAB:1\n') == []


def test_every_run_of_words_that_is_a_name_is_found():
    generator = random.Random(0)
    words = ["zor", "zorb", "bex", "orb", "quin", "xan"]
    for _ in range(100):
        names = {" ".join(generator.choices(words, k=generator.randint(1, 3))) for _ in range(8)}
        text = generator.choices(words, k=30)
        runs = (" ".join(text[start:end]) for start in range(30) for end in range(start + 1, 31))
        assert found([*names], " ".join(text)) == [run for run in runs if run in names]


def test_the_dictionary_wins_over_overlapping_mentions(tag):
    mentions = tag(
        "«3-6 zorbol», «urea» blend X, «ZB-7-treated» rats and «ethanol»",
        "name,id\nzorbol,LAB:1\nurea blend,LAB:2\nurea blend X,LAB:3\nZB-7,LAB:4\n",
    )
    assert [(mention.text, mention.ids) for mention in mentions[:3]] == [
        ("zorbol", ["LAB:1"]), ("urea blend X", ["LAB:3"]), ("ZB-7", ["LAB:4"]),
    ]  # fmt: skip
    assert mentions[3].name.lower() == "ethanol"


def test_a_piece_of_a_longer_name_is_not_on_word_ends(tag):
    text = "«4-(zorbyl)phenol», «p-cresol» and «phenol»"
    mentions = tag(text, "name,id\nphenol,LAB:1\ncresol,LAB:2\n")
    assert texts(mentions) == ["4-(zorbyl)phenol", "p-cresol", "phenol"]
    assert [mention.evidence == "dictionary" for mention in mentions] == [False, False, True]


@pytest.mark.parametrize("id", ["LAB:1", "-1"])
def test_correcting_a_name_spoils_no_other_compound(tag, id):
    text = "«magnesium», «magnesium sulfate», «ethyl acetate» and «morphine sulfate»"
    rows = "".join(f"{name},{id}\n" for name in ("magnesium", "acetate", "morphine"))
    assert [(mention.text, mention.evidence == "dictionary") for mention in tag(text, "name,id\n" + rows)] == [
        ("magnesium", True), ("magnesium sulfate", False), ("ethyl acetate", False), ("morphine", True),
    ]  # fmt: skip


def test_of_two_spellings_with_different_ids_the_one_that_is_written_wins(tag):
    mentions = tag("ZB-17, ZB17 and zb 17", "name,id\nZB-17,LAB:1\nZB17,LAB:2\n")
    assert [mention.ids for mention in mentions] == [["LAB:1"], ["LAB:2"], []]


def test_a_number_is_corrected_only_where_it_is_a_mention(tag):
    mentions = tag("Compound «2» (2 g) stood for 2 h with 48213.", "name,id\n2,LAB:2\n48213,LAB:3\n")
    assert [(mention.start, mention.ids) for mention in mentions] == [(9, ["LAB:2"]), (36, ["LAB:3"])]


def test_a_name_without_an_identity_is_linked_as_any_other(tag):
    urea, ester, unknown = tag("urea, «ethyl acetate» and zorbex", "name\nurea\nacetate\nzorbex\n")
    assert (urea.inchikey, ester.text, unknown.text, unknown.ids) == (UREA, "ethyl acetate", "zorbex", [])
    assert urea.evidence != "dictionary"


def test_ignore_silences_a_name_and_no_longer_one(tag):
    text = "«Lead», «lead acetate», «streptozotocin» (STZ) and STZ"
    assert texts(tag(text, "name\n")) == ["Lead", "lead acetate", "streptozotocin", "STZ", "STZ"]
    assert texts(tag(text, "name,action\nlead,ignore\nSTZ,IGNORE\n")) == ["lead acetate", "streptozotocin"]


def test_a_dictionary_names_abbreviation_is_found(tag):
    mentions = tag("zorbic acid blend (ZAB) was used. ZAB is new.", "name,id\nzorbic acid blend,LAB:1\n")
    assert texts(mentions) == ["zorbic acid blend", "ZAB", "ZAB"]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("smiles", "NC(N)=O"),
        ("id", "CID:1176"),
        ("cas", "57-13-6"),
        ("inchikey", UREA),
        ("synonyms", "carbamide"),
        *(("same_as", other) for other in ("carbamide", "57-13-6", "cid 1176", UREA, "NC(N)=O")),
    ],
)
def test_each_way_to_give_an_identity(tag, column, value):
    (mention,) = tag("with «ZQ-1»", f"name,{column}\nZQ-1,{value}\n")
    assert (mention.inchikey, mention.evidence, bool(mention.smiles)) == (UREA, "dictionary", True)


@pytest.mark.parametrize(("id", "ids"), [("'-1", []), ("LAB:9", ["LAB:9"])])
def test_a_wrong_identity_can_be_taken_away(tag, id, ids):
    (mention,) = tag("«urea»", f"name,id\nurea,{id}\n")
    assert (mention.ids, mention.inchikey, mention.smiles) == (ids, None, None)


def test_ids_that_disagree_give_no_structure(tag):
    assert tag("zorbex", "name,cid,cas\nzorbex,1176,50-78-2\n")[0].smiles is None


def test_later_files_win_and_may_refer_to_earlier_ones(tag):
    lab = "name,id\nzorbex,LAB:1\nquinex,LAB:2\nxanex,LAB:3\n"
    mentions = tag("zorbex quinex xanex", lab, "name,same_as,action\nquinex,zorbex,\nxanex,,ignore\n")
    assert [(mention.name, mention.ids) for mention in mentions] == [("zorbex", ["LAB:1"])] * 2


def test_rows_that_contradict_each_other_give_no_identity(tag, caplog):
    mentions = tag("ZB-1 and quinex", "name,synonyms,id\nzorbex,ZB-1|quinex,LAB:1\nquinex,ZB-1,LAB:2\n")
    assert [mention.ids for mention in mentions] == [[], ["LAB:2"]]
    assert "list0.csv, line 3: 'ZB-1' has another identity at line 2" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("foo,C1CC,,", "'C1CC' is not a SMILES"),
        ("foo,CC(C)(C)(C)C,,", "not a possible structure"),
        (f"foo,CCO,{UREA},", "has the InChIKey LFQSCWFLJHTTHZ"),
        ("foo,,,asprinn", "'asprinn', which is not known"),
        ("foo,,,bar\nbar,,,foo", "which is not known"),
    ],
)
def test_an_identity_that_cannot_be_used_is_reported_with_its_line(tag, row, message):
    with pytest.raises(InputError, match=f"list0.csv, line 3: .*{message}"):
        tag("", f"name,smiles,inchikey,same_as\nurea,,,\n{row}\n")


def test_a_long_dictionarys_structures_are_still_checked(tag, monkeypatch, caplog):
    monkeypatch.setattr(dictionary, "_CHECKED_IN_FULL", 0)
    with pytest.raises(InputError, match=r"line 2: 'C1CC' is not a SMILES"):
        tag("", "name,smiles\nzorbex,C1CC\n")
    assert tag("zorbex", "name,smiles\nzorbex,CC(C)(C)(C)C\n")[0].smiles is None
    assert "line 2: the SMILES 'CC(C)(C)(C)C' is not a possible structure" in caplog.text


def test_the_tagger_takes_a_dictionary(tmp_path):
    (tmp_path / "lab.tsv").write_text("name\tid\taction\nblue powder\tLAB:1\t\nethanol\t\tignore\n")
    (document,) = Tagger(dictionary=tmp_path / "lab.tsv").tag(["The blue powder and aspirin dissolved in ethanol."])
    assert [(mention.text, mention.inchikey) for mention in document.mentions] == [
        ("blue powder", None), ("aspirin", ASPIRIN),
    ]  # fmt: skip
