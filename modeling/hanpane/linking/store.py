"""The index on disk: sorted hashes of keys, each pointing into compressed blocks of identities."""

import json
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from hanpane.documents import Identity
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.sources.atomic import atomic_write
from hanpane.linking.keys import composition_key, filing_keys, name_key

BUNDLED_INDEX = Path(__file__).parent.parent / "bundled" / "index"
FORMAT_VERSION = 2
MANIFEST = "index.json"
_DATA = "index.bin"
_BLOCK = 16
# The arrays of the data file, in order, by format version. Wide items come first, so that every array is aligned.
_ARRAYS = {
    1: {"hashes": "<u8", "offsets": "<u8", "targets": "<u4", "mesh_ids": "<u4", "blocks": "u1"},
    2: {"entries": "<u8", "offsets": "<u8", "buckets": "<u4", "mesh_ids": "<u4", "primer": "u1", "blocks": "u1"},
}
# The fields of a row, before its ids.
_FIELDS = {1: ("name", "inchikey", "smiles"), 2: ("name", "inchikey", "smiles", "formula")}
# An entry is a hash with a row's number in its low bits. All but these few of the bits so lost choose its bucket.
_UNCHECKED_BITS = 6
_PRIMER_BYTES = 32_768

# What a key gives when its sources disagree. It ends the search, where a missing key lets it go on.
AMBIGUOUS = Identity((), "")
# What begins a key that is not a name's. No name's key begins so.
IDENTIFIER, PARENT, BRAND = "@", "^", "&"


class Doubt(Enum):
    """Why a name is safe only where the text supports it. The value begins the name's keys."""

    # A chemist's abbreviation that means other things in other fields: DMAP, MEK, TEA.
    REAGENT = "?r"
    # A trade or street name that is also an ordinary word: Dial, Pursuit.
    WORD = "?w"
    # Any other short form or short code that a source lists: DON, R7227.
    SHORT = "?s"


class Store:
    """An index folder, memory-mapped. Its identities have no `evidence`, and in format 1 no `formula`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = _read_manifest(folder)
        self._version = self.manifest["version"]
        self._arrays: dict[str, memoryview] = {}
        try:
            data, start = np.memmap(folder / _DATA, mode="r"), 0
            for name, dtype in _ARRAYS[self._version].items():
                array = np.frombuffer(data, dtype, self.manifest["lengths"][name], start)
                self._arrays[name], start = array.data, start + array.nbytes
            if data[start:].tobytes().hex() != self.manifest["checksum"]:
                raise ValueError(f"{_DATA} does not belong to {MANIFEST}")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(error) from None
        self._block_count = len(self._arrays["offsets"]) - 1

    def by_name(self, name: str) -> Identity | None:
        """What a name means wherever it stands, or AMBIGUOUS. The name is as `keys.plain` gives it."""
        return next(filter(None, map(self.get, filing_keys(name))), None)

    def by_doubtful_name(self, name: str) -> dict[Doubt, Identity]:
        """What a plain name can mean, if the text supports it."""
        keys = filing_keys(name)
        found = {doubt: next(filter(None, (self.get(doubt.value + key) for key in keys)), None) for doubt in Doubt}
        return {doubt: meant for doubt, meant in found.items() if meant and meant is not AMBIGUOUS}

    def by_brand(self, name: str) -> Identity | None:
        """The drug that a one-word brand stands for, if the brand is no ordinary word or common proper name."""
        return self.get(BRAND + name_key(name))

    def by_inchikey(self, inchikey: str) -> Identity | None:
        return self.get(IDENTIFIER + inchikey)

    def by_composition(self, atoms: Mapping[str, float], charge: int = 0) -> Identity | None:
        """The compound that a small composition stands for, where only one fits."""
        return self.get(composition_key(atoms, charge))

    def parent_of(self, inchikey: str) -> Identity | None:
        """The parent of a salt, ion or hydrate, where the index has both."""
        return self.get(PARENT + inchikey)

    def by_identifiers(self, identifiers: Iterable[str]) -> dict[str, Identity]:
        """Find ids and InChIKeys. This may read the whole index, so ask for all at once."""
        filed = {identifier: self.get(IDENTIFIER + identifier) for identifier in identifiers}
        found = {identifier: identity for identifier, identity in filed.items() if identity}
        wanted = {identifier.encode(errors="replace") for identifier in filed.keys() - found.keys()}
        sharers = defaultdict(list)
        for rows in map(self._rows, range(self._block_count if wanted else 0)):
            for row in () if wanted.isdisjoint(rows.replace(b"\n", b"\t").split(b"\t")) else rows.split(b"\n"):
                identity = self._identity(row)
                for identifier in {*identity.ids, identity.inchikey or ""} & filed.keys() - found.keys():
                    sharers[identifier].append(identity)
        # Format 1 does not say whose a shared id is: a parent has fewer parts than its salts, and a shorter name.
        return found | {
            identifier: min(rivals, key=lambda rival: ("." in (rival.smiles or ""), len(rival.name), -len(rival.ids)))
            for identifier, rivals in sharers.items()
        }

    def get(self, key: str) -> Identity | None:
        if (target := self._target(_hash(key))) is None:
            return None
        block, row = divmod(target, _BLOCK)
        if block >= self._block_count:
            return AMBIGUOUS
        return self._identity(b"".join(self._rows(block).split(b"\n", row + 1)[row : row + 1]))

    def has_mesh_id(self, id: str) -> bool:
        number = _mesh_number(id)
        return number is not None and _find(self._arrays["mesh_ids"], number) is not None

    def _target(self, hash: int) -> int | None:
        if self._version == 1:
            position = _find(self._arrays["hashes"], hash)
            return None if position is None else self._arrays["targets"][position]
        entries, buckets = self._arrays["entries"], self._arrays["buckets"]
        bucket, bits = hash % (len(buckets) - 1), _target_bits(self._block_count)
        end = min(buckets[bucket + 1], len(entries))
        position = bisect_left(entries, hash >> bits << bits, buckets[bucket], end)
        return entries[position] % (1 << bits) if position < end and entries[position] >> bits == hash >> bits else None

    def _rows(self, block: int) -> bytes:
        start, end = self._arrays["offsets"][block : block + 2]
        try:
            return zlib.decompressobj(zdict=self._arrays.get("primer", b"")).decompress(
                self._arrays["blocks"][start:end]
            )
        except zlib.error as error:
            raise self._damaged(error) from None

    def _identity(self, row: bytes) -> Identity:
        count = len(_FIELDS[self._version])
        cells = row.decode(errors="replace").split("\t")
        if len(cells) < count:
            raise self._damaged(ValueError("a row is cut off"))
        return Identity(tuple(cells[count:]), cells[0], *(cell or None for cell in cells[1:count]))

    def _damaged(self, error: Exception) -> InputError:
        return InputError(self._folder, f"the index is damaged ({error}); build it again with `hanpane index`")


def index_files(folder: Path) -> list[Path]:
    return [folder / MANIFEST, folder / _DATA]


def check_destination(folder: Path) -> None:
    """Refuse a folder where writing would replace a file that is not part of an index."""
    if folder.exists() and not folder.is_dir():
        raise HanpaneError(f"cannot write an index to {folder}: it is a file, and an index is a folder")
    if any(map(Path.exists, index_files(folder))):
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
    rows = [_row(identity).encode() for identity in identities]
    # Every block is compressed as if it followed this sample of the rows.
    primer = b"\n".join(rows[:: max(sum(map(len, rows)) // _PRIMER_BYTES, _BLOCK)])[:_PRIMER_BYTES]
    blocks = [_compressed(b"\n".join(rows[start : start + _BLOCK]), primer) for start in range(0, len(rows), _BLOCK)]
    numbers = {identity: number for number, identity in enumerate(identities)} | {AMBIGUOUS: len(blocks) * _BLOCK}
    bits = _target_bits(len(blocks))
    bucket_count = 1 << max(bits - _UNCHECKED_BITS, 0)
    hashes = np.fromiter(map(_hash, table), np.uint64, len(table))
    targets = np.fromiter((numbers[identity] for identity in table.values()), np.uint64, len(table))
    entries, buckets = hashes >> np.uint64(bits) << np.uint64(bits) | targets, hashes % np.uint64(bucket_count)
    arrays = {
        "entries": entries[np.lexsort((entries, buckets))],
        "offsets": np.cumsum([0, *map(len, blocks)]),
        "buckets": np.cumsum([0, *np.bincount(buckets.astype(np.int64), minlength=bucket_count)]),
        "mesh_ids": np.array(sorted(filter(None, map(_mesh_number, mesh_ids)))),
        "primer": np.frombuffer(primer, np.uint8),
        "blocks": np.frombuffer(b"".join(blocks), np.uint8),
    }
    data = b"".join(arrays[name].astype(dtype).tobytes() for name, dtype in _ARRAYS[FORMAT_VERSION].items())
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
    if manifest.get("version") not in [*_ARRAYS]:
        raise InputError(folder, f"this index has format version {manifest.get('version')}; it needs a newer hanpane")
    return manifest


def _row(identity: Identity) -> str:
    fields = (*(getattr(identity, field) or "" for field in _FIELDS[FORMAT_VERSION]), *identity.ids)
    return "\t".join(field.replace("\t", " ").replace("\n", " ") for field in fields)


def _compressed(data: bytes, primer: bytes) -> bytes:
    compressor = zlib.compressobj(9, zdict=primer)
    return compressor.compress(data) + compressor.flush()


def _target_bits(block_count: int) -> int:
    """Enough for every row's number, and for the one after the last block, which means AMBIGUOUS."""
    return (block_count * _BLOCK).bit_length()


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
