"""Damaged files either give sound documents or are refused with a message. FUZZ_ROUNDS sets how many are tried."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from hanpane.errors import InputError
from hanpane.formats import read_documents

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "100"))
NAMES = sorted(path.name for path in (Path(__file__).parent / "samples").iterdir())
PIECES = [
    *'\t\n\r\0"|,;#<>&()*[]{} ²\u2028\x1f',
    *("", "-1", "0", "9" * 5000, "1e999", "null", "true", "[]", "{}", '""', "[[1]]", "&beta;", "<i/>", "-DOCSTART-"),
]


def damaged(text, rng):
    tokens = re.findall(r'(?s)"[\w ]*"|</?[\w:]+>|\w+|.', text)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(tokens) + 1)
        other = rng.randrange(len(tokens) + 1)
        inserted = rng.choice([[rng.choice(PIECES)], tokens[other : other + rng.choice([1, 1, 20])]])
        tokens[start : start + rng.choice([0, 1, 1, 1, 3, 30, len(tokens)])] = inserted
    return "".join(tokens)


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
                assert isinstance(document.id, str)
                assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
                assert all(0 <= s.start <= s.end <= len(document.text) for s in document.sections)
    assert refused


def test_an_offset_after_white_space_that_int_rejects(read):
    (document,) = read("a.pubtator", "1|t|urea\n1|a|\n1\t0\t\x1f4\turea\tX\n", annotated=True)
    assert document.mentions[0].end == 4


def test_an_element_with_a_prefix_and_no_name(refusal):
    assert "XML is" in refusal("a.nxml", '<article xmlns:m="urn:m"><body><p><m:/></p></body></article>')
