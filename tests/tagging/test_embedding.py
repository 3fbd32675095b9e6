import json

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from hanpane import Document, HanpaneError, Mention, Tagger
from hanpane.cli.main import main
from hanpane.tagging.embedding import MentionVectors, embed_mentions
from hanpane.tagging.finder import Finder
from hanpane.tagging.neighbours import find_neighbours

from ..tiny import save_tiny_model, tiny_model

TEXTS = ["We added urea and acetic acid.", "", "2,4-Dinitrophenol (5 mg) was next. Then zinc."]


def finder_of(kind):
    model, tokenizer = tiny_model(kind)
    return Finder.from_torch(model, tokenizer.lexicon)


def marked(text, *spans):
    return Document("1", text, [Mention(start, end, text[start:end], "A") for start, end in spans])


@pytest.mark.parametrize("kind", ["student", "mention2vec"])
def test_vectors_are_those_of_the_models_forward(kind):
    model, tokenizer = tiny_model(kind)
    with torch.no_grad():
        output = model(**tokenizer(TEXTS, padding=True, return_tensors="pt"))
    words = [tokenizer.lexicon.split(text) for text in TEXTS]
    spans = [(row, words[row].starts[first], words[row].ends[last]) for row, first, last in output.mention_spans]
    documents = [marked(text, *(span[1:] for span in spans if span[0] == row)) for row, text in enumerate(TEXTS)]
    embedded = list(embed_mentions(finder_of(kind), documents))
    assert spans
    assert np.concatenate([e.mu for e in embedded]) == pytest.approx(output.type_logits.numpy(), abs=1e-5)
    assert np.concatenate([e.states for e in embedded]) == pytest.approx(output.mention_states.numpy(), abs=1e-5)


def test_any_span_has_a_row():
    spans = [(9, 13), (10, 12), (3, 13), (8, 9), (11, 11), (30, 30)]
    [embedded] = embed_mentions(finder_of("student"), [marked(TEXTS[0], *spans)])
    assert embedded.states.any(axis=1).tolist() == [True, True, True, False, False, False]
    assert embedded.states[1] == pytest.approx(embedded.states[0], abs=1e-6)
    with pytest.raises(HanpaneError, match="no span of its text"):
        list(embed_mentions(finder_of("student"), [marked("urea", (2, 9))]))


def test_a_long_text_is_embedded_whole(monkeypatch):
    finder = finder_of("student")
    sentence = "We added acetic acid to it "
    starts = range(0, 60 * len(sentence), len(sentence))
    document = marked(sentence * 60, *((start + 9, start + len(sentence) - 1) for start in starts))
    [whole] = embed_mentions(finder, [document])
    monkeypatch.setattr("hanpane.runtimes.windows.PASSAGE_CHARACTERS", 990)  # which cuts mention 36 in two
    finder.runtime.characters_a_batch = 900
    [_, cut] = embed_mentions(finder, [marked("urea", (0, 4)), document])
    assert cut.states == pytest.approx(whole.states, abs=0.02)
    assert cut.states[36] == pytest.approx(whole.states[36], abs=1e-5)


def test_a_model_without_a_span_head_is_refused():
    with pytest.raises(HanpaneError, match="no span head"):
        embed_mentions(finder_of("typed baseline"), [])


@pytest.mark.parametrize("distinct", [True, False])
def test_neighbours_agree_with_sorting_everything(distinct):
    random = np.random.default_rng(0)
    names, vectors, queries = random.choice(list("abcdefgABC"), 120), random.normal(size=(120, 4)), np.eye(4)
    corpus = [
        MentionVectors(marked(" ".join(part), *((2 * i, 2 * i + 1) for i in range(6))), rows, -rows)
        for part, rows in zip(names.reshape(20, 6), vectors.reshape(20, 6, 4), strict=True)
    ]
    found = find_neighbours(queries, corpus, vector="mu", count=4, distinct=distinct)
    for neighbours, cosines in zip(found, 1 - cdist(queries, vectors, "cosine"), strict=True):
        best = {}
        for row in np.argsort(-cosines):
            best.setdefault(names[row].lower() if distinct else row, cosines[row])
        assert [neighbour.cosine for neighbour in neighbours] == pytest.approx(list(best.values())[:4])


def test_the_embed_command_gives_the_library_s_vectors(tmp_path):
    model = str(save_tiny_model("mention2vec", tmp_path / "model"))
    main(["embed", "--model", model, "--text", TEXTS[0], "--text", "", "-o", str(tmp_path / "out.jsonl")])
    first, empty = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    tagger = Tagger(model)
    [expected] = embed_mentions(tagger.finder, tagger.tag(TEXTS[:1]))
    assert empty == {"id": "2", "text": "", "mentions": []}
    assert np.array([row["state"] for row in first["mentions"]]) == pytest.approx(expected.states, abs=1e-6)
    assert ["ABC"[np.argmax(row["mu"])] for row in first["mentions"]] == [row["type"] for row in first["mentions"]]


def test_the_neighbours_command_shows_sentences(tmp_path, capfd):
    texts = {"a": "It rained. Rats got \x1b[2Jurea daily. They slept.", "b": "We added urea.", "c": "Then zinc."}
    rows = [
        {"id": id, "text": text, "spans": [[text.rindex(" ") + 1, len(text) - 1, "A"]]} for id, text in texts.items()
    ]
    rows[0]["spans"] = [[24, 28, "B"]]
    (tmp_path / "corpus.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = save_tiny_model("mention2vec", tmp_path / "model")
    command = ["neighbours", str(tmp_path / "corpus.jsonl"), "--annotated", "--model", str(model)]
    main([*command, "-q", "We added {{urea}}.", "--repeats"])
    query, first, *others = capfd.readouterr().out.strip().splitlines()
    assert query.startswith("We added ⟦urea⟧.")
    assert first == "   1.000  A  We added ⟦urea⟧.  (b)"
    assert {line[10:] for line in others} == {"B  Rats got  [2J⟦urea⟧ daily.  (a)", "A  Then ⟦zinc⟧.  (c)"}
    main([*command, "-q", "We added {{urea}}.", "--json"])
    assert [row["document"] for row in json.loads(capfd.readouterr().out)["neighbours"]] == ["b", "c"]
    with pytest.raises(SystemExit, match="finds no name"):
        main([*command, "-q", ""])


def test_strings_are_tagged_and_documents_keep_their_mentions():
    tagger = Tagger()
    first, given, last = tagger.embed(["We added urea.", marked("We added urea.", (0, 2)), "We added NaCl."])
    assert [[m.text for m in v.document.mentions] for v in (first, given, last)] == [["urea"], ["We"], ["NaCl"]]
    assert last.document.id == "3"
    assert np.array_equal(first.states, tagger.embed(tagger.tag(["We added urea."]))[0].states)


def test_neighbours_from_python():
    corpus = {"a": "We added NaCl.", "b": "Rats were given ibuprofen.", "c": "Rats were given naproxen."}
    [found] = Tagger().neighbours(["Rats were given ibuprofen."], corpus, count=2)
    assert found.mention.text == "ibuprofen"
    assert [(n.document, n.mention.text) for n in found.nearest] == [("b", "ibuprofen"), ("c", "naproxen")]
    assert found.nearest[0].cosine == pytest.approx(1)
