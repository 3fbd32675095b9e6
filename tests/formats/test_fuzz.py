"""Damaged files either give sound documents or are refused with a message. FUZZ_ROUNDS sets how many are tried."""

import os
import random
import re
import shutil
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import pytest
from lxml import etree

from hanpane.errors import InputError
from hanpane.formats import read_documents

from .packing import WORD_NAMESPACE, column, drawn, pdf_of, tarred, word_of, zipped
from .test_markup import BOTH
from .test_word import BODY, STYLES, paragraph, run

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "100"))
NAMES = sorted(path.name for path in (Path(__file__).parent / "samples").iterdir())
PIECES = [
    *'\t\n\r\0"|,;#<>&()*[]{} ²\u2028\x1f',
    *("", "-1", "0", "9" * 5000, "1e999", "null", "true", "[]", "{}", '""', "[[1]]", "&beta;", "<i/>", "-DOCSTART-"),
    *("<sup/>", "<sup> </sup>", "<sup>(</sup>", "<br/>", "<a/>", "<td/>", "<title/>", "<table/>", *"$\\^_-"),
]


def damaged(text, rng):
    tokens = re.findall(r'(?s)"[\w ]*"|</?[\w:]+>|\w+|.', text)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(tokens) + 1)
        other = rng.randrange(len(tokens) + 1)
        inserted = rng.choice([[rng.choice(PIECES)], tokens[other : other + rng.choice([1, 1, 20])]])
        tokens[start : start + rng.choice([0, 1, 1, 1, 3, 30, len(tokens)])] = inserted
    return "".join(tokens)


def rearranged(xml, rng):
    """Damage that leaves XML well formed, and so reaches the code behind the parser."""
    root = etree.fromstring(xml.encode(), etree.XMLParser(recover=True, resolve_entities=False))
    for _ in range(rng.randint(1, 6)):
        elements = list(root.iter(etree.Element))
        element, other = rng.choice(elements), rng.choice(elements)
        piece = rng.choice([piece for piece in PIECES if piece.isprintable()])
        match rng.randrange(6):
            case 0:
                element.insert(rng.randint(0, len(element)), deepcopy(other))
            case 1 if element is not root:
                element.tag = other.tag
            case 2:
                element.clear()
            case 3 if element.attrib:
                element.set(rng.choice(element.keys()), piece)
            case 4 if element is not root:
                element.tail = piece
            case _:
                element.text = piece
    return etree.tostring(root, encoding="unicode")


@pytest.mark.parametrize("name", [*(name for name in NAMES if name.endswith("xml")), "a.docx"])
def test_rearranged_xml(samples, read, name):
    rng, sound = random.Random(name), 0
    for _ in range(ROUNDS):
        if name == "a.docx":
            content = word_of(rearranged(f'<w:sdt xmlns:w="{WORD_NAMESPACE}">{BODY}</w:sdt>', rng), styles=STYLES)
        else:
            content = rearranged((samples / name).read_text("utf-8"), rng)
        with suppress(InputError):
            for document in read(name, content):
                assert_sound(document)
                sound += 1
    assert sound


@pytest.mark.parametrize("name", NAMES)
def test_damaged_files(samples, tmp_path, name):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    rng, text = random.Random(name), (samples / name).read_text("utf-8")
    refused = 0
    for _ in range(ROUNDS):
        (tmp_path / name).write_bytes(damaged(text, rng).encode())
        for annotated in (False, True):
            try:
                documents = list(read_documents(tmp_path / name, annotated=annotated))
            except InputError as error:
                assert Path(error.path).parent == tmp_path
                assert len(error.cause) < 3000
                refused += 1
                continue
            for document in documents:
                assert_sound(document)
    assert refused


def test_an_offset_after_white_space_that_int_rejects(read):
    (document,) = read("a.pubtator", "1|t|urea\n1|a|\n1\t0\t\x1f4\turea\tX\n", annotated=True)
    assert document.mentions[0].end == 4


def test_an_element_with_a_prefix_and_no_name(refusal):
    assert "XML is" in refusal("a.nxml", '<article xmlns:m="urn:m"><body><p><m:/></p></body></article>')


SCRIPTED = drawn(50, 600, "H", ("2", -2), "O", ("3", 4))
CONTAINED = {
    "a.pdf": (
        "".join([*column(50, 700, "We added 2,4-", "dinitro-", "phenol."), SCRIPTED]),
        lambda page: pdf_of([page], [page]).encode(),
    ),
    "a.docx": ("On urea", lambda text: word_of(paragraph(run(text)) + BODY, styles=STYLES)),
    "a.nxml": (" ".join(BOTH), lambda body: f"<article><body><p>{body}</p></body></article>".encode()),
    "a.html": (
        " ".join([*BOTH, r"\(H_2\) $$\ce{SO4^2-}$$ <span><sup>+</sup><br><sub>4</sub></span> <sup>[</sup>"]),
        lambda body: f"<p>{body}".encode(),
    ),
    "a.csv": (" ".join(BOTH), lambda cell: f"text\n{cell}\n".encode()),
    "a.zip": ("urea", lambda text: zipped({"a.txt": text, "b.zip": zipped({"c.txt": text})})),
    "a.tar": ("urea", lambda text: tarred({"a.txt": text, "β" * 99: text}, "w")[:4096]),
}


@pytest.mark.parametrize("name", CONTAINED)
def test_damaged_contents_and_containers(read, name):
    rng, (content, pack) = random.Random(name), CONTAINED[name]
    sound = 0
    for _ in range(ROUNDS):
        data = bytearray(pack(damaged(content, rng)))
        for _ in range(rng.choice([0, 0, 1, 5])):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(InputError):
            for document in read(name, bytes(data)):
                assert_sound(document)
                sound += 1
    assert sound


def assert_sound(document):
    assert isinstance(document.id, str)
    assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
    assert all(0 <= s.start <= s.end <= len(document.text) for s in (*document.sections, *document.blocks))
