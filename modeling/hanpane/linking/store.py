"""The index on disk: sorted hashes of keys, each pointing into compressed blocks of identities."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from hanpane.documents import Identity
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.sources.atomic import atomic_write

BUNDLED_INDEX = Path(__file__).parent.parent / "bundled" / "index"
FORMAT_VERSION = 1
MANIFEST = "index.json"
_DATA = "index.bin"
_BLOCK = 16
# The arrays of the data file, in order. Wide items come first, so that every array is aligned.
_ARRAYS = {"hashes": "<u8", "offsets": "<u8", "targets": "<u4", "mesh_ids": "<u4", "blocks": "u1"}
_AMBIGUOUS = 2**32 - 1


# What a key gives when its sources disagree. It ends the search, where a missing key lets it go on.
AMBIGUOUS = Identity((), "")


class Store:
    """An index folder, memory-mapped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = _read_manifest(folder)
        try:
            data = np.memmap(folder / _DATA, mode="r")
            arrays, start = {}, 0
            for name, dtype in _ARRAYS.items():
                array = np.frombuffer(data, dtype, self.manifest["lengths"][name], start)
                arrays[name], start = array.data, start + array.nbytes
            if data[start:].tobytes().hex() != self.manifest["checksum"]:
                raise ValueError(f"{_DATA} does not belong to {MANIFEST}")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(error) from None
        self._hashes, self._offsets, self._targets, self._mesh_ids, self._blocks = arrays.values()

    def get(self, key: str) -> Identity | None:
        position = _find(self._hashes, _hash(key))
        if position is None:
            return None
        if (target := self._targets[position]) == _AMBIGUOUS:
            return AMBIGUOUS
        block, row = divmod(target, _BLOCK)
        try:
            rows = zlib.decompress(self._blocks[self._offsets[block] : self._offsets[block + 1]])
            name, inchikey, smiles, *ids = rows.split(b"\n", row + 1)[row].decode().split("\t")
        except (zlib.error, IndexError, ValueError) as error:
            raise self._damaged(error) from None
        return Identity(tuple(ids), name, inchikey or None, smiles or None)

    def has_mesh_id(self, id: str) -> bool:
        number = _mesh_number(id)
        return number is not None and _find(self._mesh_ids, number) is not None

    def _damaged(self, error: Exception) -> InputError:
        return InputError(self._folder, f"the index is damaged ({error}); build it again with `hanpane index`")


def check_destination(folder: Path) -> None:
    """Refuse a folder where writing would replace a file that is not part of an index."""
    if folder.exists() and not folder.is_dir():
        raise HanpaneError(f"cannot write an index to {folder}: it is a file, and an index is a folder")
    if (folder / MANIFEST).exists() or (folder / _DATA).exists():
        try:
            _read_manifest(folder)
        except InputError as error:
            raise HanpaneError(f"will not replace the files in {folder}: {error.cause}") from None


def write_store(
    folder: Path, table: Mapping[str, Identity], mesh_ids: Iterable[str], details: Mapping[str, Any]
) -> None:
    """Write an index. The same table always gives the same rows in the same order."""
    check_destination(folder)
    # Neighbours in name order share most of their text, which the blocks' compression needs.
    identities = sorted(set(table.values()) - {AMBIGUOUS}, key=_row)
    numbers = {identity: number for number, identity in enumerate(identities)} | {AMBIGUOUS: _AMBIGUOUS}
    blocks = [
        zlib.compress("\n".join(map(_row, identities[start : start + _BLOCK])).encode(), 9)
        for start in range(0, len(identities), _BLOCK)
    ]
    hashes = np.fromiter(map(_hash, table), np.uint64, len(table))
    order = hashes.argsort()
    arrays = {
        "hashes": hashes[order],
        "offsets": np.cumsum([0, *map(len, blocks)]),
        "targets": np.fromiter((numbers[identity] for identity in table.values()), np.uint32, len(table))[order],
        "mesh_ids": np.array(sorted(filter(None, map(_mesh_number, mesh_ids)))),
        "blocks": np.frombuffer(b"".join(blocks), np.uint8),
    }
    data = b"".join(arrays[name].astype(dtype).tobytes() for name, dtype in _ARRAYS.items())
    # It ends the data file too, so that opening can tell a cut-off or mismatched file without reading it.
    checksum = blake2b(data, digest_size=16).digest()
    lengths = {name: len(array) for name, array in arrays.items()}
    manifest = {"format": "hanpane-index", "version": FORMAT_VERSION, **details}
    manifest |= {"lengths": lengths, "checksum": checksum.hex()}
    with atomic_write(folder / _DATA) as data_file, atomic_write(folder / MANIFEST) as manifest_file:
        data_file.write(data + checksum)
        data_file.flush()
        manifest_file.write(json.dumps(manifest, indent=2).encode() + b"\n")


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != "hanpane-index":
        raise InputError(folder, f"this is not an index folder, with the {MANIFEST} that `hanpane index` writes")
    if manifest.get("version") != FORMAT_VERSION:
        raise InputError(folder, f"this index has format version {manifest.get('version')}; it needs a newer hanpane")
    return manifest


def _row(identity: Identity) -> str:
    fields = (identity.name, identity.inchikey or "", identity.smiles or "", *identity.ids)
    return "\t".join(field.replace("\t", " ").replace("\n", " ") for field in fields)


def _hash(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little")


def _find(numbers: memoryview, number: int) -> int | None:
    position = bisect_left(numbers, number)
    return position if position < len(numbers) and numbers[position] == number else None


def _mesh_number(id: str) -> int | None:
    """One number for an id's letter, length and digits."""
    letter, digits = id[5:6], id[6:]
    if not id.startswith(("MESH:C", "MESH:D")) or len(digits) not in (6, 9) or not digits.isdecimal():
        return None
    return 4 * int(digits) + 2 * (letter == "D") + (len(digits) == 9)
