import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from hanpane import Tagger

from ..texts import ABSTRACTS

TEXTS = [*ABSTRACTS, "", "It was late. The TiO2/ZnO-rich film (NaCl+KCl) took up CO\u2082. We added folic\nacid."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("hanpane", config={"link": True})
    return nlp


def rows(doc):
    return [(e.start_char, e.end_char, e.label_, e._.score, e._.ids, e._.smiles, e.kb_id_) for e in doc.ents]


def test_every_mention_is_an_entity_with_its_identity(nlp):
    for doc, tagged in zip(nlp.pipe(TEXTS, batch_size=4), Tagger(link=True).tag(TEXTS), strict=True):
        assert doc.text == tagged.text
        assert rows(doc) == [
            (m.start, m.end, m.type, m.score, m.ids, m.smiles, [*m.ids, ""][0]) for m in tagged.mentions
        ]
        with nlp.select_pipes(disable="hanpane"):
            plain = nlp(doc.text)
        assert [sentence.text for sentence in doc.sents] == [sentence.text for sentence in plain.sents]
    assert len(doc) > len(plain)


def test_a_parse_and_other_entities_survive_the_split(nlp):
    words, deps = ["Curie", "added", "urea,NaCl", "today"], ["nsubj", "ROOT", "dobj", "npadvmod"]
    tags, ents = ["NNP", "VBD", "NN", "RB"], ["B-PERSON", "O", "B-ORG", "B-DATE"]
    doc = nlp.get_pipe("hanpane")(Doc(nlp.vocab, words, heads=[1] * 4, deps=deps, tags=tags, ents=ents))
    assert [entity.text for entity in doc.ents] == ["Curie", "urea", "NaCl", "today"]
    assert [(token.head.i, token.tag_) for token in doc] == [
        (1, "NNP"),
        (1, "VBD"),
        (1, "NN"),
        (2, "NN"),
        (2, "NN"),
        (1, "RB"),
    ]
    assert len(list(doc.sents)) == 1


def test_pipelines_and_docs_can_be_stored(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    doc = nlp(TEXTS[0])
    [stored] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert [entity._.inchikey for entity in stored.ents] == [entity._.inchikey for entity in doc.ents]
    assert rows(spacy.load(tmp_path)(TEXTS[0])) == rows(pickle.loads(pickle.dumps(nlp))(TEXTS[0])) == rows(doc) != []
