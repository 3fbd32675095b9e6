"""Find chemical names in scientific text, say which compound each is, and train on your own data."""

import argparse
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from importlib import import_module

from hanpane import __version__
from hanpane.errors import HanpaneError

COMMANDS = (
    "tag",
    "compounds",
    "search",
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
_BROKEN_PIPE, _INTERRUPTED, _TERMINATED = 141, 130, 143


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with _as_a_command():
            args = _parse(arguments)
            args.run(args)
    except HanpaneError as error:
        sys.exit(f"hanpane: {error}")
    except ModuleNotFoundError as error:
        extra = next((extra for extra, modules in _EXTRAS.items() if error.name in modules), None)
        if extra is None:
            raise
        command = "scripts/build-gensim" if error.name == "gensim" else f"pip install '.[{extra}]'"
        sys.exit(f"hanpane: this needs {error.name}. In the repository's folder, run: {command}")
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


@contextmanager
def _as_a_command() -> Iterator[None]:
    """No console's encoding stops a message, warnings say whose they are, and a terminated run still tidies up."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    logger, handler = logging.getLogger("hanpane"), logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter("hanpane: %(message)s"))
    with ExitStack() as stack:
        logger.addHandler(handler)
        stack.callback(logger.removeHandler, handler)
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
            stack.callback(signal.signal, signal.SIGTERM, previous)
        yield


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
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
    args, left_over = parser.parse_known_args(arguments)
    if not left_over:
        return args
    # An option may stand between these commands' files and names, which only the command's own parser can allow.
    if arguments[0] in ("tag", "compounds", "search"):
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:])
    return parser.parse_args(arguments)
