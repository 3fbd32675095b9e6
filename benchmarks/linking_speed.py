"""What --link costs: the whole command with it against the same without, its memory, and a cold start.

python benchmarks/linking_speed.py chemdner/{evaluation,development}.abstracts.txt procedures.jsonl.xz

Each input is timed by itself, on at most 5,000 documents. Memory and CPU time include OPSIN's Java process.
"""

import resource
import sys
import tempfile
from itertools import islice
from pathlib import Path

from processes import HANPANE, run, write_texts

from hanpane.formats import read_documents

DOCUMENTS, REPEATS = 5000, 3
# The peaks of Python and of Java, which has ended by then.
PEAKS = """
import resource, sys
from hanpane.cli.main import main
from hanpane.linking.opsin import close_opsin
main(sys.argv[1:])
close_opsin()
print(sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)) / 1024)
"""


def timed(*command):
    """The median of the seconds that passed, and the mean of the CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = run(*command, repeats=REPEATS).seconds
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / REPEATS


def main():
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            texts = [document.text for document in islice(read_documents(name), DOCUMENTS)]
            tag = "tag", write_texts(Path(scratch, "texts.jsonl"), texts), "-o", Path(scratch, "out.jsonl")
            (plain, plain_cpu), (linked, linked_cpu) = timed(*HANPANE, *tag), timed(*HANPANE, *tag, "--link")
            megabytes = float(run(sys.executable, "-c", PEAKS, *tag, "--link").last_line)
        print(f"{Path(name).name}: {len(texts):,} documents, {megabytes:.0f} MB")
        print(f"  seconds     {plain:6.2f} unlinked {linked:6.2f} linked: keeps {plain / linked:.0%}")
        print(f"  CPU seconds {plain_cpu:6.2f} unlinked {linked_cpu:6.2f} linked: keeps {plain_cpu / linked_cpu:.0%}")
    for label, text in (
        ("known names", "We gave imatinib, urea and 2,4-dinitrophenol in H2O."),
        ("a name that OPSIN reads", "We made 4-bromo-2-fluoro-N-(oxetan-3-yl)benzamide."),
    ):
        seconds, cpu = timed(*HANPANE, "tag", "--link", "--text", text)
        print(f"one sentence from cold, {label}: {seconds:.2f} s, {cpu:.2f} CPU s")


if __name__ == "__main__":
    main()
