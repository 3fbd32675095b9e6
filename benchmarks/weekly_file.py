"""Does memory stay flat through a weekly file? python benchmarks/weekly_file.py PATENT.xml ... [--tag]

The patents are repeated into one zipped file, as the USPTO ships them. Linux only.
"""

import argparse
import resource
import tempfile
import zipfile
from pathlib import Path

from hanpane import Tagger
from hanpane.formats import read_documents

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("patents", nargs="+", type=Path)
parser.add_argument("--megabytes", type=int, default=1000)
parser.add_argument("--tag", action="store_true", help="tag and link what is read")
args = parser.parse_args()

patents = b"".join(path.read_bytes() for path in args.patents)
copies = -(-args.megabytes * 10**6 // len(patents))
with tempfile.TemporaryDirectory() as scratch:
    path = Path(scratch, "week.zip")
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("week.xml", "w", force_zip64=True) as week,
    ):
        for _ in range(copies):
            week.write(patents)
    documents = Tagger(link=True).stream(read_documents(path)) if args.tag else read_documents(path)
    peaks = [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 for _ in documents]
print(
    f"{copies * len(patents) / 1e6:,.0f} MB, {len(peaks):,} patents: the peak is {peaks[len(peaks) // 10]:.0f} MiB "
    f"after a tenth, {peaks[len(peaks) // 2]:.0f} after half and {peaks[-1]:.0f} at the end"
)
