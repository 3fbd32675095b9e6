"""Find chemical names in scientific text, say which compound each is, and train on your own data."""

import argparse
import os
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib import import_module

from hanpane import __version__
from hanpane.errors import HanpaneError

COMMANDS = (
    "tag",
    "evaluate",
    "train",
    "export",
    "publish",
    "index",
    "embed",
    "neighbours",
    "pretrain",
    "label",
    "paraphrase",
)
_EXTRAS = {
    "train": (
        *("accelerate", "datasets", "evaluate", "onnx", "onnxscript", "scipy", "tensorboard", "torch"),
        *("omegaconf", "transformers", "yaml"),
    ),
    "pretrain": ("gensim",),
    "plot": ("matplotlib",),
    "spacy": ("spacy",),
    "spark": ("pyspark",),
}
_BROKEN_PIPE, _INTERRUPTED = 141, 130


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        args = _parser(arguments).parse_args(arguments)
        args.run(args)
    except HanpaneError as error:
        sys.exit(f"hanpane: {error}")
    except ModuleNotFoundError as error:
        extra = next((extra for extra, modules in _EXTRAS.items() if error.name in modules), None)
        if extra is None:
            raise
        sys.exit(f"hanpane: this needs {error.name}. In the repository's folder, run: pip install '.[{extra}]'")
    except BrokenExecutor:
        sys.exit("hanpane: a tagging process died, perhaps for lack of memory; try fewer --processes")
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_BROKEN_PIPE)
    except OSError as error:
        sys.exit(f"hanpane: {error.filename}: {error.strerror}" if error.filename else f"hanpane: {error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hanpane", description=__doc__)
    parser.add_argument("--version", action="version", version=f"hanpane {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    # Loading only the command that was asked for keeps start-up short.
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"hanpane.cli.{name}")
        description = module.__doc__ or ""
        command = commands.add_parser(name, help=description.partition("\n")[0], description=description)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
