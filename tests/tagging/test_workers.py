"""Tagger across threads, processes and pickles."""

import multiprocessing
import os
import pickle
import sqlite3
import subprocess
import sys
from queue import SimpleQueue

import pytest
import torch
from datasets.fingerprint import Hasher

import hanpane
from hanpane import HanpaneError, Tagger
from hanpane.runtimes import windows

from ..texts import ABSTRACTS
from ..tiny import save_tiny_model


@pytest.fixture(scope="module")
def tagger():
    return Tagger(threads=2)


def in_small_batches(tagger):
    tagger.finder.runtime.characters_a_batch = 300
    return tagger


def children():
    return {child.pid for child in multiprocessing.active_children()}


def test_a_pickle_holds_only_settings_and_tags_the_same(tmp_path, monkeypatch):
    original = Tagger(link=True)
    stored = pickle.dumps(original)
    assert len(stored) < 1000 and hanpane.DEFAULT_MODEL.encode() not in stored
    monkeypatch.chdir(tmp_path)
    first, second = pickle.loads(stored), pickle.loads(stored)
    assert first.tag(ABSTRACTS) == original.tag(ABSTRACTS) != Tagger().tag(ABSTRACTS)
    assert first.finder is second.finder


def test_the_hash_follows_settings_and_contents_but_not_use(tagger, tmp_path, monkeypatch):
    before = Hasher.hash(tagger)
    tagger.tag(ABSTRACTS)
    assert before == Hasher.hash(tagger) == Hasher.hash(Tagger(threads=2)) != Hasher.hash(Tagger(threads=2, link=True))

    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "lab.csv").write_text("name,id\nfoozol,LAB:1\n")
    old = Tagger(dictionary="lab.csv")
    assert Hasher.hash(old) == Hasher.hash(Tagger(dictionary=path))
    path.write_text("name,id\nfoozol,LAB:2\n")
    assert Hasher.hash(old) != Hasher.hash(Tagger(dictionary=path))
    with pytest.raises(HanpaneError, match=r"differs.*lab\.csv"):
        pickle.loads(pickle.dumps(old)).tag(["foozol"])


def test_processes_run_the_stages_last_across_calls_and_survive_a_death(monkeypatch):
    monkeypatch.setattr(windows, "PASSAGE_CHARACTERS", 400)
    texts = [*ABSTRACTS, " ".join(ABSTRACTS * 2), "", *ABSTRACTS]
    expected, others = Tagger(threads=1, threshold=0.9).tag(texts), children()
    with in_small_batches(Tagger(processes=2, threshold=0.9)) as tagger:
        assert tagger.tag(texts) == expected
        workers = children() - others
        assert list(tagger.stream(iter(texts))) == expected
        assert children() - others == workers and len(workers) == 2

        os.kill(min(workers), 9)
        with pytest.raises(HanpaneError, match="worker process died"):
            while True:
                tagger.tag(texts)
        assert tagger.tag(texts) == expected
    assert children() == others


def test_many_processes_feed_one_torch_model(tmp_path):
    folder = save_tiny_model("student", tmp_path)
    expected = in_small_batches(Tagger(folder, runtime="torch")).tag(ABSTRACTS * 3)
    with in_small_batches(Tagger(folder, runtime="torch", processes=2)) as tagger:
        calls = []
        tagger.finder.runtime.model.emitter.register_forward_hook(lambda *_: calls.append(1))
        assert tagger.tag(ABSTRACTS * 3) == expected
        assert len(children()) >= 2 and len(calls) > 4 and any(document.mentions for document in expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_copy_does_not_wait_on_its_parents_threads():
    tagger = in_small_batches(Tagger(threads=2))
    expected = tagger.tag(ABSTRACTS)
    child = multiprocessing.get_context("fork").Process(target=lambda: os._exit(tagger.tag(ABSTRACTS) != expected))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.parametrize("characters", [1, 300, 100_000])
def test_no_result_waits_for_texts_that_have_not_come(characters):
    tagger, source = Tagger(threads=2), SimpleQueue()
    tagger.finder.runtime.characters_a_batch = characters
    results = tagger.stream(iter(lambda: source.get(timeout=60), None))
    for burst in (1, 7, 2):
        for text in ABSTRACTS[:burst]:
            source.put(text)
        assert [next(results).text for _ in range(burst)] == ABSTRACTS[:burst]
    source.put(None)
    assert list(results) == []


@pytest.mark.parametrize("prompt", [True, False])
def test_a_sources_error_comes_after_its_texts(prompt):
    def source():
        yield from ABSTRACTS
        raise KeyError("gone")

    seen = []
    with pytest.raises(KeyError, match="gone"):
        seen.extend(d.text for d in in_small_batches(Tagger(threads=2)).stream(source(), prompt=prompt))
    assert seen == ABSTRACTS


def test_rows_of_sqlite_are_read_in_the_callers_thread(tagger):
    database = sqlite3.connect(":memory:")
    database.execute("create table papers (text)").executemany("insert into papers values (?)", zip(ABSTRACTS))

    def texts():
        for (text,) in database.execute("select text from papers"):
            yield text

    assert list(tagger.stream(map(str, texts()))) == tagger.tag(ABSTRACTS)


def test_a_program_can_end_while_its_input_stays_open():
    code = "import sys, hanpane; print(next(hanpane.Tagger().stream(map(bytes.decode, sys.stdin.buffer))).id)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"We added urea.\n")
        process.stdin.flush()
        assert (process.wait(60), process.stdout.read().strip()) == (0, b"1")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_half_precision_finds_the_spans_of_full_precision(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    full, half = Tagger(runtime="torch"), Tagger(runtime="torch", device=device)
    half.finder.runtime.model.half()
    expected, found = (
        {(d.id, m.start, m.end): m.score for d in tagger.tag(ABSTRACTS) for m in d.mentions} for tagger in (full, half)
    )
    assert all((found | expected)[span] < 0.6 for span in found.keys() ^ expected.keys())
    assert all(abs(found[span] - expected[span]) < 0.02 for span in found.keys() & expected.keys())
    assert len(found) > 20
