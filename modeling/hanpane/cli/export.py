"""Export a model to int8 ONNX, for fast tagging without torch."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="the model's folder; the export goes into its subfolder onnx")


def run(args: argparse.Namespace) -> None:
    from pathlib import Path

    from hanpane.runtimes.export import export

    export(Path(args.model))
