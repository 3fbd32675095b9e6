"""Rewrite sentences with other names for their compounds, with a model that has a paraphrase decoder."""

import argparse
import json
import sys

from hanpane.cli.options import add_input_options, read_inputs
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import refuse_overwriting

# A search takes time as the square of this, and decoders learn from far shorter sentences.
_MAX_SENTENCE_CHARACTERS = 2000
_MAX_BEAMS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files or folders; standard input if there is none")
    parser.add_argument("--text", action="append", help="rewrite this text; may be repeated")
    parser.add_argument("--model", required=True, help="a folder or a Hub id")
    parser.add_argument("--beams", type=int, default=1, metavar="N", help="the search's width (default: 1, greedy)")
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.text is not None and args.inputs:
        raise HanpaneError("give either --text or files, not both")
    if not 1 <= args.beams <= _MAX_BEAMS:
        raise HanpaneError(f"--beams must be from 1 to {_MAX_BEAMS}")
    refuse_overwriting(["-"], [*(() if args.text else args.inputs or ["-"]), args.model])

    from hanpane.formats.sentences import sentence_spans
    from hanpane.runtimes.model_folder import ModelFolder

    folder = ModelFolder(args.model)
    if not folder.config.get("decoder_words"):
        raise InputError(args.model, "this model has no paraphrase decoder; a recipe's `paraphrase` section trains one")

    from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
    from hanpane.models.tokenization import HanPaNETokenizer
    from hanpane.runtimes.torch_loading import load_model

    model, tokenizer = load_model(folder), HanPaNETokenizer(lexicon=folder.lexicon())
    assert isinstance(model, HanPaNEForTokenClassification)
    given = [Document(str(number), text) for number, text in enumerate(args.text or (), 1)]
    for document in given or read_inputs(args.inputs or ["-"], args):
        sentences = [document.text[start:end] for start, end in sentence_spans(document)]
        if any(len(sentence) > _MAX_SENTENCE_CHARACTERS for sentence in sentences):
            raise HanpaneError(f"document {document.id} has a sentence of over {_MAX_SENTENCE_CHARACTERS:,} characters")
        for text, paraphrase in zip(sentences, model.paraphrase(sentences, tokenizer, beams=args.beams), strict=True):
            sys.stdout.write(json.dumps({"id": document.id, "text": text, "paraphrase": paraphrase}) + "\n")
