"""Export a model to int8 ONNX, for fast tagging without torch."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="the model's folder; the export goes into its subfolder onnx")


def run(args: argparse.Namespace) -> None:
    from pathlib import Path

    from hanpane.formats import refuse_overwriting
    from hanpane.runtimes.model_folder import EXPORT_FOLDER

    model = Path(args.model)
    # A link in the subfolder is written through.
    refuse_overwriting((model / EXPORT_FOLDER).glob("*"), [path for path in model.glob("*") if path.is_file()])

    from hanpane.runtimes.export import export

    export(model)
