"""Formats that keep their annotations in a second file, beside the text."""

from pathlib import Path

from hanpane.formats.catalogue import COMPRESSIONS, uncompressed_name

# format: the ends of the names of its text and of its annotations
PAIRS = {"chemdner": ("abstracts.txt", "annotations.txt"), "brat": (".txt", ".ann")}


def annotations_beside(path: Path | None, format: str) -> Path | None:
    text, annotations = PAIRS[format]
    return _sibling(path, text, annotations) if path else None


def text_beside(path: Path) -> Path | None:
    """Return the text that `path` annotates, or None if it is no companion."""
    return next(filter(None, (_sibling(path, annotations, text) for text, annotations in PAIRS.values())), None)


def _sibling(path: Path, ending: str, other_ending: str) -> Path | None:
    name = uncompressed_name(path).name
    if not name.lower().endswith(ending):
        return None
    stem = name[: -len(ending)]
    endings = (end + suffix for end in (other_ending, other_ending.upper()) for suffix in ("", *COMPRESSIONS))
    return next((sibling for end in endings if (sibling := path.with_name(stem + end)).is_file()), None)
