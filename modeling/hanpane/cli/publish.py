"""Upload a model to the Hugging Face Hub: weights, tokenizer, code, ONNX export and card."""

import argparse

from hanpane import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", default=DEFAULT_MODEL, help="its folder (default: the bundled model)")
    parser.add_argument("repository", metavar="USER/NAME")
    parser.add_argument("--public", action="store_true", help="let the repository be public (default: private)")


def run(args: argparse.Namespace) -> None:
    from pathlib import Path

    from hanpane.training.publishing import publish_model

    print("Pushed to", publish_model(Path(args.model), args.repository, public=args.public))
