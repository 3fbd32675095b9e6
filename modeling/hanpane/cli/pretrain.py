"""Pretrain character language models or word vectors on any text."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from hanpane.cli.options import add_input_options, read_inputs, with_progress
from hanpane.errors import HanpaneError, InputError
from hanpane.formats import note_output, refuse_overwriting

_MOST_HELD_OUT = 200  # documents


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_subparsers(required=True, metavar="PART")

    def part(name: str, job: Callable[[argparse.Namespace], None], **numbers: float) -> argparse.ArgumentParser:
        command = parts.add_parser(name, help=job.__doc__, description=job.__doc__)
        command.add_argument("inputs", nargs="+", metavar="TEXT", help="files or folders")
        for option, default in numbers.items():
            kind = int if option == "seed" else partial(_positive, type(default))
            flag = "--" + option.replace("_", "-")
            command.add_argument(flag, type=kind, default=default, metavar="N", help="default: %(default)s")
        add_input_options(command)
        command.set_defaults(job=job)
        return command

    sizes = {"hidden_size": 2048, "embedding_size": 64, "batch_size": 128, "sequence_length": 200}
    models = part("language-models", _language_models, **sizes, epochs=2.0, learning_rate=0.002, seed=0)
    models.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    vectors = part("word-vectors", _word_vectors, size=100, epochs=5, min_count=5, threads=os.cpu_count() or 1, seed=0)
    vectors.add_argument("-o", "--output", required=True, metavar="FILE", help="compressed if it ends in .gz")
    bits = part("bits", _bits)
    for direction in ("--forward", "--backward"):
        bits.add_argument(direction, metavar="FILE", help="a language model that reads that way")
    for command in (models, bits):
        command.add_argument("--device", help="cpu, cuda, cuda:1 ... (default: a GPU if there is one)")


def run(args: argparse.Namespace) -> None:
    args.job(args)


def _language_models(args: argparse.Namespace) -> None:
    """Train a forward and a backward character language model."""
    from dataclasses import fields

    from hanpane.training.pretraining import LMSettings, train_language_model

    paths = [args.output / f"lm-{args.hidden_size}-{way}.safetensors" for way in ("forward", "backward")]
    if all(path.exists() for path in paths):
        raise InputError(args.output, "models of this size are here already; remove them, or choose another folder")
    device = _device(args)
    texts = list(_texts(args))
    args.output.mkdir(parents=True, exist_ok=True)
    Random(args.seed).shuffle(texts)
    held_out = [texts.pop() for _ in range(min(len(texts) // 20, _MOST_HELD_OUT))]
    settings = LMSettings(**{field.name: getattr(args, field.name) for field in fields(LMSettings)})
    for backward, path in enumerate(paths):
        if path.exists():
            print(f"{path}: kept from an earlier run")
            continue
        report = partial(print, file=sys.stderr)
        model = train_language_model(texts, settings, backward=bool(backward), device=device, report=report)
        model.save(path)
        print(f"{path}: {model.bits_a_character(held_out):.3f} bits a character on held-out text" if held_out else path)


def _word_vectors(args: argparse.Namespace) -> None:
    """Train skip-gram word vectors."""
    from hanpane.training.pretraining import train_word_vectors

    refuse_overwriting([args.output], args.inputs)
    settings = {name: getattr(args, name) for name in ("size", "epochs", "min_count", "threads", "seed")}
    print(f"{args.output}: {train_word_vectors(_texts(args), args.output, **settings):,} words")
    note_output(args.output, args.inputs)


def _bits(args: argparse.Namespace) -> None:
    """Measure language models' bits a character on a text."""
    from hanpane.training.language_models import CharacterLM

    models = [
        CharacterLM.load(path, backward=backward).to(_device(args))
        for path, backward in ((args.forward, False), (args.backward, True))
        if path
    ]
    if not models:
        raise HanpaneError("name a language model with --forward or --backward")
    texts = list(_texts(args))
    for model in models:
        print(f"{model.direction}: {model.bits_a_character(texts):.3f} bits a character")


def _texts(args: argparse.Namespace) -> Iterator[str]:
    """In the plain form that a tagger reads."""
    from hanpane.models.plain_text import plain_string

    is_empty = True
    for document in with_progress(read_inputs(args.inputs, args)):
        if (text := plain_string(document.text)).strip():
            is_empty = False
            yield text
    if is_empty:
        raise InputError(", ".join(args.inputs), "there is no text here")


def _device(args: argparse.Namespace) -> str:
    import torch

    from hanpane.runtimes.loading import check_device

    name = args.device or ("cuda" if torch.cuda.is_available() else "cpu")
    check_device(name)
    return name


def _positive(kind: type, text: str) -> float:
    try:
        if 0 < (number := kind(text)) < math.inf:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive {'whole ' * (kind is int)}number")
