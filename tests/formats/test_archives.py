"""Archives, and what is passed over in them and in folders."""

import gzip
import io
import sys
import tempfile

import pytest

from hanpane.errors import InputError
from hanpane.formats import read_documents
from hanpane.formats.sources import source

from .packing import SCAN, column, pdf_of, tarred, word_of, zipped

PDF = pdf_of(column(50, 700, "Urea."))
FILES = {
    "p/a.pdf": PDF,
    "p/a.nxml": "<article><body><p>Urea.</p></body></article>",
    "p/b.pdf": PDF.replace("Urea", "Neon"),
    "p/c.txt.gz": gzip.compress(b"Argon."),
    "p/d.zip": zipped({"e.docx": word_of("<w:p><w:r><w:t>Xenon.</w:t></w:r></w:p>")}),
    "p/data.csv": "time,yield\n1,20\n",
    "p/figure.jpg": "",
    "p/molecule.sdf": "urea\n$$$$\n",
    "p/molecule.xml": "<cml><molecule/></cml>",
    "p/settings.json": '{"seed": 1}',
    "p/spectrum": b"\0\0\0\0\xff" * 9,
    "__MACOSX/p/._a.nxml": "\0",
}
PASSED_OVER = ["a.pdf", "data.csv", "figure.jpg", "molecule.sdf", "molecule.xml", "settings.json", "spectrum"]


@pytest.mark.parametrize("name", ["in.zip", "in.tar.gz", "in"])
def test_archives_and_folders_read_alike(tmp_path, caplog, monkeypatch, name):
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    for member, content in FILES.items() if name == "in" else ():
        (tmp_path / name / member).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name / member).write_bytes(content.encode() if isinstance(content, str) else content)
    if name != "in":
        (tmp_path / name).write_bytes(zipped(FILES) if name == "in.zip" else tarred(FILES))
    found = {
        d.metadata["file"].removeprefix(f"{tmp_path.as_posix()}/{name}/p/"): d.text
        for d in read_documents(tmp_path / name)
    }
    assert found == {"a.nxml": "Urea.", "b.pdf": "Neon.", "c.txt.gz": "Argon.", "d.zip/e.docx": "Xenon."}
    (message,) = caplog.messages
    assert [listed.rpartition("/")[2] for listed in message.split(", ")] == PASSED_OVER


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_on_standard_input(monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack({"a.txt": "Urea."}))))
    assert [document.text for document in read_documents("-")] == ["Urea."]


@pytest.mark.parametrize("name", ["b.nxml", "b.xml", "b.pdf", "b.docx", "b.xlsx", "b.zip", "b.ris", "b.jsonl"])
def test_a_damaged_member_is_an_error(refusal, name):
    assert f"a.zip/{name}" in refusal("a.zip", zipped({"a.txt": "Urea.", name: "<artic"}))


def test_an_archive_without_documents_says_what_it_has(refusal):
    assert "it has only a.zip/b.mol" in refusal("a.zip", zipped({"b.mol": ""}))


@pytest.mark.parametrize(
    ("name", "whole"), [("a.zip", zipped), ("a.tar.gz", tarred), ("a.tar", lambda f: tarred(f, "w")[:2100])]
)
def test_no_cut_passes(refusal, name, whole):
    data = whole({"a.txt": "Urea.", "b.txt": "Neon."})
    for length in range(0, len(data), 32):
        assert refusal(name, data[:length])


def test_the_limit_on_nesting(read, refusal):
    three = zipped({"b.tgz": tarred({"c.zip": zipped({"d.txt": "Urea."})})})
    assert read("a.zip", three)[0].id == "a.zip/b.tgz/c.zip/d.txt"
    assert "nested 3 deep" in refusal("a.zip", zipped({"more.zip": three}))


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", lambda text: zipped({"a.txt": text})),
        ("a.tgz", lambda text: tarred({"skipped.png": text})),
        ("a.zip", lambda text: zipped({"a.txt.gz": gzip.compress(text.encode())})),
        ("a.docx", word_of),
        ("a.xlsx", lambda text: zipped({"xl/workbook.xml": text})),
    ],
)
def test_the_limit_on_expansion(refusal, monkeypatch, name, pack):
    monkeypatch.setattr(source, "_EXPANSION_FLOOR", 100_000)
    assert "200 times its own size" in refusal(name, pack(" " * 3_000_000))


def test_a_table_of_unnamed_prose_is_not_passed_over(tmp_path):
    (tmp_path / "a.txt").write_text("Urea.")
    (tmp_path / "b.csv").write_text("1,We added some urea.\n2,Then we dried it.\n")
    with pytest.raises(InputError, match=r"b\.csv: no column is called"):
        list(read_documents(tmp_path))


def test_a_document_that_is_passed_over_is_named_with_what_to_do(tmp_path, caplog):
    for name, content in {
        "a.txt": "Urea.",
        "b.rtf": r"{\rtf1 Urea}",
        "c.pdf": pdf_of([SCAN]),
        "d.cif": "data_",
    }.items():
        (tmp_path / name).write_text(content)
    assert [document.id for document in read_documents(tmp_path)] == ["a.txt"]
    (warning,) = caplog.messages
    assert all(words in warning for words in ("b.rtf, c.pdf, d.cif", "save it as .docx", "run OCR"))
