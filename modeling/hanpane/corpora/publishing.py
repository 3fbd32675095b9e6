"""Writing a dataset as Parquet with a card that `load_dataset` opens, and pushing it to the Hub."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from hanpane.errors import HanpaneError, InputError
from hanpane.formats import atomic_write
from hanpane.hub import upload

if TYPE_CHECKING:
    from datasets import Dataset, DatasetBuilder

_CARD = "README.md"
# The key in a card's header under which we keep what a later push must know.
_OURS = "hanpane"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Card:
    """What a dataset card says, apart from its counts and fields."""

    title: str
    description: str
    credit: str
    terms: str
    may_redistribute: bool = True  # if not, a public push is refused
    license: str = "unknown"  # as the Hub spells it, such as "cc-by-4.0"
    task: str = "token-classification"
    language: str | None = None


@contextmanager
def built(builder: "type[DatasetBuilder]", **settings: Any) -> Iterator[Mapping[str, "Dataset"]]:
    """Run a builder afresh in a folder that lasts as long as the block, and give its splits."""
    from datasets.exceptions import DatasetGenerationError

    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        instance = builder(cache_dir=cache, **settings)
        try:
            instance.download_and_prepare()
        except DatasetGenerationError as error:
            if isinstance(error.__cause__, HanpaneError):
                raise error.__cause__ from None
            raise
        yield instance.as_dataset()


def write_dataset(splits: Mapping[str, "Dataset"], card: Card, folder: str | PathLike[str]) -> None:
    """Write `data/SPLIT.parquet` and the card. An earlier dataset of ours is replaced, and nothing else is."""
    folder = Path(folder)
    files = {str(name): f"data/{name}.parquet" for name in splits}
    if any((folder / name).exists() for name in (_CARD, *files.values())) and _OURS not in _header(folder):
        raise InputError(folder, "this folder holds files that the dataset would overwrite; choose another")
    # The card goes first, so that no data ever lies here without its terms.
    with atomic_write(folder / _CARD) as file:
        file.write(_card_text(splits, card, files).encode())
    for name, split in splits.items():
        with atomic_write(folder / files[str(name)]) as file:
            split.to_parquet(file)


def push_dataset(folder: str | PathLike[str], repo_id: str, *, public: bool = False) -> str:
    """Upload the card and the files that it lists, in one commit. Give the repository's address."""
    folder = Path(folder)
    header = _header(folder)
    if _OURS not in header:
        raise InputError(folder, "no data script wrote this folder: it has no card of theirs")
    may_redistribute = header[_OURS]["may_redistribute"]
    if public and not may_redistribute:
        raise InputError(folder / _CARD, "these terms forbid redistribution, so only a private push is allowed")
    names = [_CARD, *(entry["path"] for entry in header["configs"][0]["data_files"])]
    for name in names:
        if not (folder / name).is_file():
            raise InputError(folder / name, "this file is missing; run the data script again")

    files = {name: folder / name for name in names}
    return upload(folder, files, repo_id, kind="dataset", public=public, retry=["python", "data_scripts/push.py"])


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="where to write the dataset")
    parser.add_argument("--push", metavar="USER/NAME", help="upload it to this Hub repository too")
    parser.add_argument("--public", action="store_true", help="let the repository be public (default: private)")


def publish(builder: "type[DatasetBuilder]", card: Card, args: argparse.Namespace, **settings: Any) -> None:
    """The body of a data script, whose parser has had `add_output_options`. `settings` go to the builder."""
    with exit_on_error():
        if args.public and not args.push:
            raise HanpaneError("--public goes with --push USER/NAME")
        with built(builder, **settings) as splits:
            write_dataset(splits, card, args.output)
            print(f"Wrote {args.output}", "", *_count_table(splits), sep="\n")
        if args.push:
            print("Pushed to", push_dataset(args.output, args.push, public=args.public))


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except HanpaneError as error:
        sys.exit(f"error: {error}")


def _header(folder: Path) -> dict[str, Any]:
    try:
        header = next(yaml.safe_load_all((folder / _CARD).read_bytes()), None)
    except (OSError, yaml.YAMLError):
        return {}
    return header if isinstance(header, dict) else {}


def _count_table(splits: Mapping[str, "Dataset"]) -> list[str]:
    has_mentions = all("mentions" in split.column_names for split in splits.values())
    lines = ["| split | rows |" + " mentions |" * has_mentions, "|---|--:|" + "--:|" * has_mentions]
    for name, split in splits.items():
        counts = [len(split), len(split.data.column("mentions").combine_chunks().flatten()) if has_mentions else 0]
        lines.append(f"| {name} |" + "".join(f" {count:,} |" for count in counts[: 1 + has_mentions]))
    return lines


def _card_text(splits: Mapping[str, "Dataset"], card: Card, files: Mapping[str, str]) -> str:
    data_files = [{"split": name, "path": path} for name, path in files.items()]
    header = {
        "pretty_name": card.title,
        "license": card.license,
        **({"language": [card.language]} if card.language else {}),
        "task_categories": [card.task],
        "configs": [{"config_name": "default", "data_files": data_files}],
        _OURS: {"format_version": _FORMAT_VERSION, "may_redistribute": card.may_redistribute},
    }
    warning = "" if card.may_redistribute else "**Do not redistribute this dataset.** "
    paragraphs = [
        f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---",
        f"# {card.title}",
        card.description,
        "\n".join(_count_table(splits)),
        "Fields: " + ", ".join(f"`{name}`" for name in next(iter(splits.values())).column_names) + ".",
        "## Credit",
        card.credit,
        "## Terms",
        warning + card.terms,
    ]
    return "\n\n".join(paragraphs) + "\n"
