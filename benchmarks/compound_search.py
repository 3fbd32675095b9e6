"""`hanpane compounds` and `hanpane search` on generated mentions, beside one plain DuckDB scan of the same file.

python benchmarks/compound_search.py FOLDER [--mentions 10000000] [--structures 500000]

The Parquet file is made in FOLDER once. Its compounds have Zipf's distribution, and each occurs at least once; a tenth
are salts, and there are as many unresolved names as structures. As in real abstracts, a document that uses a name
uses it 1.6 times on average, and common names are short. Sentences are random words.
"""

import argparse
import hashlib
import itertools
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROW_GROUP, A_DOCUMENT, A_SENTENCE, USES, SHORT_NAMES = 20_000, 20, 2, 1.6, 10_000
ENDS = "C CC CO N#C F Cl Br FC(F)(F) O N CN(C) CS(=O)(=O) CC(C) OC(=O) CC(=O)N C1CC1 C1COCCN1 C1CCNCC1 C1CCCN1 c1ccsc1"
RINGS = (
    "c1ccc(cc1) c1cccc(c1) c1ccc(nc1) c1cnc(nc1) c1ccc(o1) c1csc(n1) C1CCC(CC1) C1CCN(CC1) c1ccc2cc(ccc2c1) C1CC(C1)"
)
LINKS = "C CC C(=O)N NC(=O) O OC S(=O)(=O)N N C(=O) C=C C#C NC(=O)N C(O) C(C)"
TAILS = "C CC OC C#N F Cl Br C(F)(F)F O N N(C)C C(=O)O C(N)=O C(C)C N1CCOCC1 N1CCNCC1 c1ccccc1 c1ccncc1 C1CC1 SC"
OWN_CODE = "HX-204"
IMATINIB = {
    "ids": ["MESH:D000068877", "CID:5291"],
    "name": "imatinib",
    "inchikey": "KTUFNOKKBVMGRW-UHFFFAOYSA-N",
    "smiles": "Cc1ccc(NC(=O)c2ccc(CN3CCN(C)CC3)cc2)cc1Nc1nccc(-c2cccnc2)n1",
    "evidence": "name",
}
MESYLATE = IMATINIB | {
    "ids": ["MESH:D000068877", "CID:123596"],
    "name": "imatinib mesylate",
    "inchikey": "YLMAHDNUQAMNNX-UHFFFAOYSA-N",
    "smiles": "CS(=O)(=O)O." + IMATINIB["smiles"],
}


def identities(count: int, random: np.random.Generator) -> Iterator[dict]:
    def word(rank: int) -> str:
        length = random.integers(4, 13) if rank < SHORT_NAMES else random.integers(8, 45)
        return "".join(ascii_lowercase[letter] for letter in random.integers(26, size=length))

    parts = [text.split() for text in (ENDS, RINGS, LINKS, RINGS, TAILS)]
    structures = ["".join(choice) for choice in itertools.product(*parts)]
    for rank, number in enumerate(random.permutation(len(structures))[:count].tolist()):
        smiles, name = structures[number] + ".Cl" * (number % 10 == 0), word(rank)
        key = "".join(ascii_uppercase[byte % 26] for byte in hashlib.md5(smiles.encode()).digest()[:14])
        found = {"ids": [f"CID:{10**8 + number}"], "inchikey": f"{key}-UHFFFAOYSA-N", "smiles": smiles}
        yield {"text": name, "name": name, **found, "formula": f"C{number % 30}H{number % 41}N2O", "evidence": "name"}
        yield {"text": word(rank), "ids": []}


def generate(path: Path, mentions: int, structures: int) -> None:
    random = np.random.default_rng(0)
    rows = list(identities(structures, random))
    rows.insert(1000, {"text": "imatinib", **IMATINIB})
    rows.insert(3000, {"text": "Gleevec", **MESYLATE})
    rows[2001] |= {"text": OWN_CODE, "evidence": "dictionary"}
    names = pa.Table.from_pylist(rows)
    chances = 1 / np.arange(10, len(rows) + 10)
    common = random.choice(len(rows), round(mentions / USES) - len(rows), p=chances / chances.sum())
    chosen = random.permutation(np.concatenate([np.arange(len(rows)), common]))
    chosen = chosen.repeat(
        1 + np.bincount(random.integers(len(chosen), size=mentions - len(chosen)), None, len(chosen))
    )
    words = np.array([row["text"][: 2 + number % 8] for number, row in enumerate(rows[:5000])], object)
    writer = None
    for start in range(0, mentions, ROW_GROUP):
        numbers = np.arange(start, min(mentions, start + ROW_GROUP))
        sentences = [" ".join(row) for row in words[random.zipf(1.2, (len(numbers) // A_SENTENCE + 1, 30)) % 5000]]
        table = pa.table(
            {
                "document_id": pa.array(numbers // A_DOCUMENT).cast("string"),
                "start": numbers % A_DOCUMENT * 60,
                "end": numbers % A_DOCUMENT * 60 + 12,
                "type": ["TRIVIAL"] * len(numbers),
                "score": random.random(len(numbers)).round(4),
                **{name: names[name].take(chosen[numbers]) for name in names.column_names},
                "sentence": pa.array(sentences).take((numbers - start) // A_SENTENCE),
            }
        )
        writer = writer or pq.ParquetWriter(path.with_suffix(".part"), table.schema, compression="zstd")
        writer.write_table(table)
    writer.close()
    path.with_suffix(".part").rename(path)


def measure(*command: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak gigabytes."""
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *map(str, command)]).pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mentions", type=int, default=10_000_000)
    parser.add_argument("--structures", type=int, default=500_000)
    parser.add_argument("--only-generate", action="store_true")
    args = parser.parse_args()
    tagged = args.folder / f"tagged-{args.mentions}-{args.structures}.parquet"
    if args.only_generate:
        args.folder.mkdir(parents=True, exist_ok=True)
        return generate(tagged, args.mentions, args.structures)
    if not tagged.exists():  # In a process of its own, since a child starts with its parent's peak memory.
        measure(*sys.argv, "--only-generate")
    scan = "import duckdb, sys; duckdb.sql('SET enable_progress_bar = false'); "
    scan += "duckdb.read_parquet(sys.argv[1]).aggregate('max(hash(columns(*)))').fetchall()"
    search = ("-m", "hanpane", "search", tagged, "-o", args.folder / "found.parquet")
    commands = {
        "DuckDB reads every column": ("-c", scan, tagged),
        "search Gleevec": (*search, "Gleevec"),
        "search for an in-house code": (*search, OWN_CODE),
        "search --substructure morpholine": (*search, "--substructure", "C1COCCN1"),
        "search --substructure phenylthiazole": (*search, "--substructure", "c1ccccc1-c1nccs1"),
        "compounds": ("-m", "hanpane", "compounds", tagged, "-o", args.folder / "compounds.csv"),
    }
    baseline = None
    for name, command in commands.items():
        wall, cpu, memory = measure(*command)
        baseline = baseline or cpu
        print(f"{name:<38}{wall:6.1f} s{cpu:6.1f} CPU s{cpu / baseline:6.2f} x the scan{memory:6.2f} GB", flush=True)


if __name__ == "__main__":
    main()
