"""spaCy's CNN tagger, with nothing else in its pipeline: spacy_cnn.py INPUT.jsonl PROCESSES"""

import json
import sys
from pathlib import Path

import spacy


def load():
    others = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    return spacy.load("en_core_web_sm", exclude=others)


if __name__ == "__main__":
    nlp = load()
    texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_bytes().splitlines()]
    for document in nlp.pipe(texts, batch_size=32, n_process=int(sys.argv[2])):
        print(json.dumps([(entity.start_char, entity.end_char, entity.label_) for entity in document.ents]))
