import csv
import gzip
import io
import json
import sys
from dataclasses import replace
from itertools import pairwise

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from hanpane.documents import Block, Document, Mention, Section
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import OUTPUT_FORMATS, atomic_write, output_format_of, read_documents, terminal, write_documents
from hanpane.formats.sentences import sentence_spans
from hanpane.formats.sources.atomic import draft_beside

TEXT = "On urea\nIt was wet, e.g. Fig. 2. The NaCl-treated β-carotene rose."
UREA = Mention(
    3, 7, "urea", "TRIVIAL", 0.5, ["MESH:D014508", "CID:1176"], "Urea", "XSQUKJJJFZCRTK-UHFFFAOYSA-N", "NC(N)=O"
)
MENTIONS = [UREA, Mention(37, 39, "Na", "", ids=[]), Mention(50, 60, "β-carotene", "NO CLASS")]
SECTIONS = [Section(0, 7, "title"), Section(8, len(TEXT), "abstract", 2)]
DOCUMENTS = [Document("1", TEXT, MENTIONS, SECTIONS), Document("2", ""), Document("3", "Nothing.")]


@pytest.fixture
def written(tmp_path):
    def write(format, documents=DOCUMENTS):
        path = tmp_path / f"out{OUTPUT_FORMATS[format]}"
        write_documents(iter(documents), path, format)
        return path

    return write


def test_jsonl_has_optional_fields_only_when_present(capsys):
    write_documents([Document("1", "urea", [Mention(0, 4, "urea", "TRIVIAL", 0.99)]), Document("2", "")], None, "jsonl")
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {
            "id": "1",
            "text": "urea",
            "mentions": [{"start": 0, "end": 4, "text": "urea", "type": "TRIVIAL", "score": 0.99}],
        },
        {"id": "2", "text": "", "mentions": []},
    ]


def test_jsonl_mentions_carry_section_and_page(written):
    mentions = json.loads(written("jsonl").read_bytes().splitlines()[0])["mentions"]
    assert [(m["section"], m.get("page")) for m in mentions] == [("title", None), ("abstract", 2), ("abstract", 2)]


@pytest.mark.parametrize("format", ["jsonl", "bioc", "bioc-json"])
def test_whole_round_trips(written, format):
    assert list(read_documents(written(format), annotated=True)) == DOCUMENTS


def test_pubtator_round_trip(written):
    documents = list(read_documents(written("pubtator"), annotated=True))
    assert [(d.id, d.text) for d in documents] == [(d.id, d.text) for d in DOCUMENTS]
    assert documents[0].mentions == [Mention(m.start, m.end, m.text, m.type, ids=m.ids) for m in MENTIONS]


def test_conll_cuts_words_at_mentions(written):
    first, *others = read_documents(written("conll"), annotated=True)
    assert first.text == "On urea\nIt was wet , e . g . Fig . 2 .\nThe Na Cl - treated β - carotene rose ."
    assert [(m.text, m.type) for m in first.mentions] == [("urea", "TRIVIAL"), ("Na", ""), ("β - carotene", "NO CLASS")]
    assert [document.id for document in others] == ["2", "3"]


def test_conll_refuses_overlaps(written):
    with pytest.raises(HanpaneError, match="overlaps"):
        written("conll", [Document("1", "ab", [Mention(0, 2, "ab", "X"), Mention(1, 2, "b", "X")])])


@st.composite
def awkward_documents(draw):
    text = draw(st.text('ab .|\t\n\r\x0b\x00\x85\u2028\ufeff<&"#-𝛽', max_size=30))
    cuts = st.lists(st.integers(0, len(text)), unique=True, max_size=6).map(sorted)
    spans = [span for span in pairwise(draw(cuts)) if text[slice(*span)].strip() and draw(st.booleans())]
    mentions = [Mention(start, end, text[start:end], draw(st.sampled_from(["", "X"]))) for start, end in spans]
    sections = [Section(*span, "part") for span in pairwise(draw(cuts)) if draw(st.booleans())]
    return Document("d", text, mentions, sections)


@pytest.mark.parametrize("format", ["jsonl", "bioc", "bioc-json", "pubtator", "brat", "conll"])
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(document=awkward_documents())
def test_no_mention_is_lost_on_any_text(tmp_path_factory, format, document):
    path = tmp_path_factory.mktemp("trip") / f"out{OUTPUT_FORMATS[format]}"
    write_documents([document], path, format)
    (back,) = read_documents(path, format=format, annotated=True)
    if format == "conll":
        assert [(m.type, "".join(m.text.split())) for m in back.mentions] == [
            (m.type, "".join(m.text.split())) for m in document.mentions
        ]
    else:
        assert [replace(m, text="") for m in back.mentions] == [replace(m, text="") for m in document.mentions]
        spaced = {"pubtator": "\t\n\r\x0b\x85\u2028", "bioc": "\x00\x0b"}.get(format, "")
        assert all(a == b or (a in spaced and b == " ") for a, b in zip(document.text, back.text, strict=True))


@pytest.mark.parametrize("format", ["bioc", "bioc-json", "pubtator"])
def test_the_bioc_library_reads_ours(written, format):
    bioc = pytest.importorskip("bioc")
    from bioc import biocjson, biocxml, pubtator

    with written(format).open(encoding="utf-8") as file:
        loaded = {"bioc": biocxml, "bioc-json": biocjson, "pubtator": pubtator}[format].load(file)
    if format == "pubtator":
        found = [(a.start, a.text) for a in loaded[0].annotations]
    else:
        bioc.validate(loaded)
        found = [(a.locations[0].offset, a.text) for p in loaded.documents[0].passages for a in p.annotations]
    assert found == [(m.start, m.text) for m in MENTIONS]


def test_brat_names_stay_inside_the_folder_and_apart(written):
    ids = ["../up", "a", "A", "a", "", "paper.txt"]
    folder = written("brat", [Document(id, f"urea {n}", [replace(UREA, start=0, end=4)]) for n, id in enumerate(ids)])
    documents = sorted(read_documents(folder, annotated=True), key=lambda document: document.text)
    assert [document.id for document in documents] == ["_._up", "a", "A~2", "a~3", "_", "paper"]
    assert documents[0].mentions == [Mention(0, 4, "urea", "TRIVIAL", ids=UREA.ids, name="Urea")]
    with pytest.raises(HanpaneError, match="new or empty folder"):
        written("brat")


def csv_rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_tables_have_a_row_for_each_mention(written):
    rows = pq.read_table(written("parquet")).to_pylist()
    assert [
        (r["document_id"], r["text"], r["type"], r["ids"], r["section"], r["page"], r["sentence"]) for r in rows
    ] == [
        ("1", "urea", "TRIVIAL", UREA.ids, "title", None, "On urea"),
        ("1", "Na", "", [], "abstract", 2, "The NaCl-treated β-carotene rose."),
        ("1", "β-carotene", "NO CLASS", None, "abstract", 2, "The NaCl-treated β-carotene rose."),
    ]
    as_text = [
        {k: "|".join(v) if isinstance(v, list) else "" if v is None else str(v) for k, v in r.items()} for r in rows
    ]
    assert csv_rows(written("csv")) == csv_rows(written("tsv"), delimiter="\t") == as_text


@pytest.mark.parametrize("cell", ["=1+1", "+cis", "-OH", "@A1", " =1", "\t1"])
def test_no_cell_is_a_formula(written, cell):
    mention = Mention(0, len(cell), cell, cell, ids=[cell], name=cell)
    (row,) = csv_rows(written("csv", [Document(cell, cell, [mention], [Section(0, len(cell), cell)])]))
    assert {row[key] for key in ("document_id", "text", "type", "ids", "name", "section")} == {"'" + cell}
    assert not row["sentence"].startswith(tuple("=+-@"))


def test_an_endless_sentence_is_shortened(written):
    (row,) = csv_rows(written("csv", [Document("1", "a" * 9000, [Mention(4000, 4001, "a", "")])]))
    assert row["sentence"] == "…" + "a" * 1001 + "…"


def test_sentences():
    text = "Use 0.5 M E. coli (Li et al. 2004). pH rose\nslowly. St. John's wort and vit. C helped!\n\n2 left"
    document = Document("1", text, [Mention(72, 78, "vit. C", "")])
    assert [text[start:end] for start, end in sentence_spans(document)] == [
        "Use 0.5 M E. coli (Li et al. 2004).",
        "pH rose\nslowly.",
        "St. John's wort and vit. C helped!",
        "2 left",
    ]


def test_the_terminal_view(capsys):
    write_documents([Document("a\x1b[2J", "On urea\x07\x9b", [UREA])], None, "terminal")
    assert capsys.readouterr().out.splitlines() == [
        "a�[2J: 1 mention",
        "On ⟦urea⟧��",
        "",
        "  3-7  urea  TRIVIAL  0.50  Urea  MESH:D014508 CID:1176",
    ]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(monkeypatch, no_color, coloured):
    class Screen(io.BytesIO):
        def isatty(self):
            return True

    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    terminal.write(DOCUMENTS, screen := Screen())
    assert (b"\x1b[" in screen.getvalue()) == coloured


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_an_error_leaves_things_as_they_were(tmp_path, format):
    def failing():
        yield from DOCUMENTS
        raise InputError("in.xml", "cut off")

    before = {} if format == "brat" else {"out": "old"}
    for name, content in before.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError):
        write_documents(failing(), tmp_path / "out", format)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_no_documents(written, format):
    path = written(format, [])
    assert path.exists()
    if format in ("jsonl", "pubtator", "bioc", "bioc-json", "conll"):
        assert list(read_documents(path)) == []


def test_the_name_gives_format_and_compression(tmp_path):
    assert [output_format_of(name) for name in ("a.CSV", "a.jsonl.gz", "a.txt", "a")] == ["csv", "jsonl", None, None]
    write_documents(DOCUMENTS, tmp_path / "new/a.jsonl.gz", "jsonl")
    assert gzip.decompress((tmp_path / "new/a.jsonl.gz").read_bytes()).count(b"\n") == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")
def test_replacing_keeps_mode_and_links(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_places_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file/inside"):
        with pytest.raises(HanpaneError, match="cannot write"):
            write_documents([], path, "jsonl")


def test_metadata_and_blocks_travel(written):
    metadata = {"title": "On urea", "file": "a.csv", "lab": "=B2", "Type": "note"}
    document = replace(DOCUMENTS[0], metadata=metadata, blocks=[Block(0, 7, "title")])
    assert list(read_documents(written("jsonl", [document]), annotated=True)) == [document]
    sheet = (
        CalamineWorkbook.from_path(written("xlsx", [document]))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    for row in (pq.read_table(written("parquet", [document])).to_pylist()[0], dict(zip(*sheet[:2], strict=True))):
        assert [row[key] for key in ("text", "title", "file", "lab", "source_Type")] == ["urea", *metadata.values()]


def test_a_killed_writers_draft_goes_and_a_living_ones_stays(tmp_path):
    draft_beside(tmp_path / "out").touch()
    with atomic_write(tmp_path / "out") as slow:
        with atomic_write(tmp_path / "out") as fast:
            fast.write(b"first")
        slow.write(b"second")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out": b"second"}
