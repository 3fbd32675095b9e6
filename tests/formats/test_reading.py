"""What holds for every input: detection, folders, pipes, compression, encodings, cuts and limits."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys

import pytest
from compression import zstd

from hanpane.errors import HanpaneError, InputError
from hanpane.formats import list_inputs, read_documents
from hanpane.formats.sources import source

SINGLE_FILES = [
    "article.nxml",
    "export.nbib",
    "gold.bioc.json",
    "gold.bioc.xml",
    "gold.pubtator",
    "news.gold_conll",
    "notes.jsonl",
    "papers.csv",
    "pubmed.xml",
    "words.conll",
    *("grant.xml", "european.xml", "elsevier.xml", "grobid.tei.xml", "label.xml", "page.html"),
    *("export.ris", "export.bib", "savedrecs.txt"),
]


@pytest.mark.parametrize("name", SINGLE_FILES)
def test_every_way_of_saving_gives_the_clean_result(samples, read, monkeypatch, name):
    data = (samples / name).read_bytes()
    clean = read(name, data)
    assert read(name.upper(), b"\xef\xbb\xbf\r\n" + data.replace(b"\n", b"\r\n") + b"\r\n") == clean
    assert read(name, data.decode().encode("utf-16")) == clean
    assert read("unnamed.txt", data) == clean
    for suffix, module in ((".gz", gzip), (".xz", lzma), (".bz2", bz2), (".zst", zstd)):
        assert read(name + suffix, module.compress(data)) == clean
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(data))))
    assert list(read_documents("-")) == clean


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a\r\nb\r\n",
        "vitamin B\nvitamin E\n",
        "<b>Urea</b>",
        "[3H]-urea",
        "{Fe}2",
        "BZh is a code",
        "a\0b",
        "1\t2\t3",
    ],
)
def test_plain_text_comes_as_given(read, text):
    assert [(d.id, d.text) for d in read("a.txt", "\ufeff" + text)] == [("a.txt", text)]
    assert read("a.txt", text)[0].text == text


def test_a_named_format_wins(read):
    assert read("a.jsonl", '{"text": "a"}', format="text")[0].text == '{"text": "a"}'
    with pytest.raises(HanpaneError, match="choose from text, jsonl"):
        read("a.txt", "", format="word")


def test_folders(tmp_path):
    names = ["b.txt", "a/b.txt", "a/b.ann", "a/annotation.conf", ".hidden.txt", ".git/c.txt", "figure.PNG"]
    for name in [*names, "x.abstracts.txt", "x.annotations.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert list_inputs(tmp_path) == [tmp_path / name for name in ("a/b.txt", "b.txt", "x.abstracts.txt")]
    assert [document.id for document in read_documents(tmp_path)] == ["a/b", "b.txt"]


def test_a_missing_file_or_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        list(read_documents(tmp_path / "absent.txt"))
    with pytest.raises(InputError, match="holds no files"):
        list(read_documents(tmp_path))


@pytest.mark.parametrize("name", ["pubmed.xml", "export.nbib", "papers.csv", "gold.pubtator", "note.txt"])
@pytest.mark.parametrize("encoding", ["cp1253", "utf-16-le"])
def test_another_encoding_must_be_named(samples, read, refusal, name, encoding):
    text = (samples / name).read_text("utf-8")
    message = refusal(name, text.encode(encoding))
    assert "not UTF-8" in message
    assert "--encoding" in message
    assert read(name, text.encode(encoding), encoding=encoding) == read(name, text)


def test_the_line_of_a_bad_byte_is_exact(refusal):
    assert "line 5001:" in refusal("a.txt", b"plain line\n" * 5000 + b"5 \xb5M\n")


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding(read, encoding):
    with pytest.raises(HanpaneError, match="not the name of a text encoding"):
        read("a.txt", "a", encoding=encoding)


def test_other_documents_are_refused_by_name(refusal):
    assert "OpenDocument text cannot be read" in refusal("a.odt", b"PK\x03\x04 and so on")
    assert "RTF cannot be read" in refusal("a.txt", r"{\rtf1\ansi urea}")


@pytest.mark.parametrize("module", [gzip, lzma, bz2, zstd])
def test_cut_off_compression(refusal, module):
    assert "cut off" in refusal("a.jsonl.gz", module.compress(b'{"text": "a"}\n' * 20_000)[:-5])


@pytest.mark.parametrize("name", ["pubmed.xml", "article.nxml", "gold.bioc.xml", "gold.bioc.json"])
def test_no_cut_of_xml_or_json_passes(samples, refusal, name):
    data = (samples / name).read_bytes().rstrip()
    for length in range(0, len(data), 7):
        assert refusal(name, data[:length])


@pytest.mark.parametrize(
    ("name", "cut_after"),
    [
        ("export.nbib", "to\n      the"),
        ("export.nbib", "No abstract.\n"),
        ("gold.pubtator", "42|t|No"),
        ("gold.pubtator", "zorbex\tChem"),
        ("news.gold_conll", "(DATE) * -\n"),
        ("pubmed.xml", "</PubmedBookArticle>"),
    ],
)
def test_cut_off_files_say_so(samples, refusal, name, cut_after):
    before, cut, _ = (samples / name).read_text("utf-8").partition(cut_after)
    message = refusal(name, before + cut)
    assert "cut off" in message
    assert ", line " in message


@pytest.mark.parametrize(
    ("name", "start", "repeated"),
    [
        ("a.txt", "", "word\n"),
        ("a.jsonl", '{"text": "', "a"),
        ("a.csv", 'id,text\n1,"', "word\n"),
        ("a.nbib", "PMID- 1\n", "AB  - word\n"),
        ("a.conll", "", "word O\n"),
        ("a.xml", "<article>", "<p>word</p>"),
    ],
)
def test_the_size_limit(refusal, monkeypatch, name, start, repeated):
    monkeypatch.setattr(source, "MAX_DOCUMENT_SIZE", 1000)
    assert "over the limit of 1,000" in refusal(name, start + repeated * 2000)


def test_importing_loads_no_library():
    code = "import sys, hanpane.formats; print({'lxml', 'pyarrow', 'orjson', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_limit_on_a_mention(refusal):
    content = f'{{"text": "{"a" * 10_001}", "spans": [[0.0, 10001.0]]}}'
    assert "over the limit of 10,000" in refusal("a.jsonl", content, annotated=True)


def test_text_cut_inside_a_character(refusal):
    assert "line 2: the file is cut off" in refusal("a.txt", "urea\nβ".encode()[:-1])
