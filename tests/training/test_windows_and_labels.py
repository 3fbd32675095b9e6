from collections import Counter
from random import Random

from hanpane import Document, Mention
from hanpane.formats import read_documents
from hanpane.models.lexicon import Lexicon
from hanpane.training import annotations
from hanpane.training.collator import TaggingCollator
from hanpane.training.noise import add_noise
from hanpane.training.recipe import Noise
from hanpane.training.windows import SourceWindows, TrainingWindows

from .conftest import NAMES

LEXICON = Lexicon([], [])


def document(text, *spans):
    return Document("d", text, [Mention(start, end, text[start:end], kind) for start, end, kind in spans])


def test_windows_keep_every_name_annotated_and_cover_the_data(annotated):
    documents = list(read_documents(annotated, annotated=True))
    windows = SourceWindows(documents, LEXICON, 10, seed=0)
    seen = 0
    for index in range(windows.windows_an_epoch):
        window = windows[index]
        assert all(window.text[m.start : m.end] == m.text for m in window.mentions)
        assert len(window.mentions) == sum(window.text.count(name) for names in NAMES.values() for name in names)
        seen += len(window.mentions)
    assert seen >= 2 * len(documents)


def test_sources_are_drawn_in_their_shares():
    sources = [SourceWindows([Document(name, f"{name} " * 99)], LEXICON, 5, seed=0) for name in "ab"]
    windows = TrainingWindows(sources, [1, 7], 64, lambda window, _: window, seed=0)
    assert Counter(windows[index].id for index in range(64)) == {"a": 8, "b": 56}


def test_noise_changes_only_case_and_spaces_and_keeps_names_in_one_cell():
    window = document("We gave folic acid for gout. " * 9, *((n * 29 + 8, n * 29 + 18, "A") for n in range(9)))
    for seed in range(50):
        text = add_noise(window, Random(seed), Noise(1, 1, 1, 1)).text
        assert text != window.text and " ".join(text.lower().split()) == window.text.lower().strip()
        assert len(text) == len(window.text) and not any("\t" in text[m.start : m.end] for m in window.mentions)


def test_labels_and_the_report_of_what_they_cannot_hold():
    spans = (0, 10, "B"), (0, 5, "A"), (12, 15, ""), (15, 16, "A"), (20, 25, "A")
    window = document("folic acid urea and x y z", *spans)
    batch = TaggingCollator(LEXICON, ["A", "B"], max_words=6)([window, document("a")])
    assert batch["labels"].tolist() == [[3, 4, 1, 0, -100, -100], [0, *[-100] * 5]]
    assert batch["untyped"].nonzero().tolist() == [[0, 2]]
    assert {problem.mention.text: problem.kind for problem in annotations.find_problems([window], LEXICON, 2)} == {
        "folic": annotations.OVERLAPPING,
        "rea": annotations.MISALIGNED,
        " ": annotations.EMPTY,
        "x y z": annotations.TOO_LONG,
    }


def test_placeholders_replace_only_ordinary_words():
    window = document("folic acid helps " * 50, *((n * 17, n * 17 + 10, "A") for n in range(50)))
    text = add_noise(window, Random(0), Noise(placeholders=1)).text
    assert "[HEL]" in text and all(text[m.start : m.end] == "folic acid" for m in window.mentions)
