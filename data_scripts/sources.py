"""Fill sources/ from the publishers' files: python data_scripts/sources.py [PART ...]

docs/sources.md says what each part holds. A part that is there already is left alone, so a stopped run can go on.
"""

import argparse
import gzip
import lzma
import re
import shutil
import socket
import tarfile
import zipfile
from http.client import HTTPException
from itertools import groupby
from pathlib import Path
from urllib.request import urlopen, urlretrieve

from hanpane import Document, InputError, Tagger
from hanpane.cli.main import main
from hanpane.corpora.annotated import find_file, is_url
from hanpane.corpora.chemdner import PUBLISHERS_ARCHIVE
from hanpane.corpora.publishing import exit_on_error
from hanpane.formats import read_documents, write_documents

BIOCREATIVE = "https://biocreative.bioinformatics.udel.edu/media/store/files"
ADDRESSES = {
    "chemdner": PUBLISHERS_ARCHIVE,
    "bc5cdr": f"{BIOCREATIVE}/2016/CDR_Data.zip",
    "cemp": f"{BIOCREATIVE}/2015/cemp_training_set.tar.gz",
    "mesh": "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh",
    "chebi": "https://ftp.ebi.ac.uk/pub/databases/chebi/ontology",
    "pubchem": "https://ftp.ncbi.nlm.nih.gov/pubchem/Compound/Extras",
    "pubmed": "https://ftp.ncbi.nlm.nih.gov/pubmed/baseline",
}
SHORTEST_ABSTRACT = 400  # characters; many of PubMed's records are a title alone
CEMP_VALIDATION = 200  # abstracts


def address(publisher):
    given = str(getattr(args, publisher)).rstrip("/")
    return given if is_url(given) else Path(given).resolve().as_uri()


def download(publisher, name=None):
    """The publisher's one file, or that of this name in its folder. It is kept until its part is whole."""
    url = f"{address(publisher)}/{name}" if name else address(publisher)
    target = downloads / url.rpartition("/")[2]
    if not target.exists():
        print(f"Fetching {url}", flush=True)
        try:
            urlretrieve(url, downloads / "unfinished")
        except (OSError, HTTPException) as error:
            raise InputError(url, f"cannot fetch this ({error}); name a copy with --{publisher}") from error
        (downloads / "unfinished").replace(target)
    return target


def listed(publisher, pattern):
    """The names in the publisher's folder that match, in order. They hold the year of the release."""
    url = address(publisher)
    try:
        if url.startswith("file:"):
            page = " ".join(path.name for path in Path(getattr(args, publisher)).iterdir())
        else:
            with urlopen(f"{url}/") as response:
                page = response.read().decode("latin-1")
    except (OSError, HTTPException) as error:
        raise InputError(url, f"cannot list this folder ({error}); name a copy with --{publisher}") from error
    if names := sorted(set(re.findall(pattern, page))):
        return names
    raise InputError(url, f"no file here has a name like {pattern}")


def unpacked(publisher):
    archive, folder = download(publisher), downloads / "unpacked"
    if zipfile.is_zipfile(archive):
        shutil.unpack_archive(archive, folder, "zip")
    elif tarfile.is_tarfile(archive):
        shutil.unpack_archive(archive, folder, "tar", filter="data")
    else:
        archive.unlink()
        raise InputError(
            address(publisher), f"this is no archive, but perhaps a login page; name a copy with --{publisher}"
        )
    return folder


def chemdner(folder):
    files = unpacked("chemdner")
    for split in ("training", "development", "evaluation"):
        for name in (f"{split}.abstracts.txt", f"{split}.annotations.txt"):
            shutil.copyfile(find_file(files, name), folder / name)


def bc5cdr(folder):
    files = unpacked("bc5cdr")
    for split in ("Training", "Development", "Test"):
        name = f"CDR_{split}Set.PubTator.txt"
        shutil.copyfile(find_file(files, name.lower()), folder / name)


def cemp(folder):
    files = unpacked("cemp")
    # Under these names they are in CHEMDNER's layout.
    shutil.copyfile(find_file(files, "chemdner_cemp_gold_standard_train.tsv"), downloads / "cemp.annotations.txt")
    shutil.copyfile(find_file(files, "chemdner_patents_train_text.txt"), downloads / "cemp.abstracts.txt")
    documents = list(read_documents(downloads / "cemp.abstracts.txt", format="chemdner", annotated=True))
    held = min(CEMP_VALIDATION, len(documents) // 2)
    write_documents(documents[:held], folder / "validation.jsonl", "jsonl")
    write_documents(documents[held:], folder / "train.jsonl", "jsonl")


def synonyms(folder):
    for kind in ("desc", "supp"):
        name = listed("mesh", rf"{kind}\d{{4}}\.gz")[-1]
        shutil.copyfile(download("mesh", name), folder / name)
    shutil.copyfile(download("chebi", "chebi.obo.gz"), folder / "chebi.obo.gz")
    # Of PubChem's hundred million compounds, those that MeSH names are the ones that papers mention.
    cids = {line.partition(b"\t")[0] for line in download("pubchem", "CID-MeSH").read_bytes().splitlines()}
    with (
        gzip.open(download("pubchem", "CID-Synonym-filtered.gz")) as lines,
        lzma.open(folder / "pubchem_compounds.tsv.xz", "wb") as table,
    ):
        for cid, rows in groupby(lines, lambda line: line.partition(b"\t")[0]):
            if cid in cids:
                names = [row.rstrip(b"\r\n").partition(b"\t")[2] for row in rows]
                table.write(b"\t".join([cid, *[b""] * 7, *names]) + b"\n")


def text(folder):
    corpora = [*args.output.glob("chemdner/*.abstracts.txt"), *args.output.glob("bc5cdr/CDR_*")]
    scored = {document.id for path in corpora for document in read_documents(path)}
    tagger = Tagger()
    # The files are in order of PMID, so the last hold the newest papers.
    for number, name in enumerate(listed("pubmed", r"pubmed\d\dn\d{4}\.xml\.gz")[-args.pubmed_files :]):
        abstracts = (
            Document(document.id, document.text)
            for document in read_documents(download("pubmed", name))
            if len(document.text) >= SHORTEST_ABSTRACT and document.id not in scored
        )
        chemical = (document for document in tagger.stream(abstracts) if document.mentions)
        write_documents(chemical, folder / f"part-{number}.jsonl.xz", "jsonl")


def pretrained(folder):
    main(["pretrain", "word-vectors", str(args.output / "text"), "-o", str(folder / "word-vectors.txt.gz")])


PARTS = {part.__name__: part for part in (chemdner, bc5cdr, cemp, synonyms, text, pretrained)}
NEEDS = {"text": ["chemdner", "bc5cdr"], "pretrained": ["text"]}


def make(name):
    target = args.output / name
    if target.exists():
        print(f"{target} is there already")
        return
    for needed in NEEDS.get(name, ()):
        if not (args.output / needed).exists():
            make(needed)
    draft = downloads / "draft"
    for folder in (draft, downloads / "unpacked"):
        shutil.rmtree(folder, ignore_errors=True)
    draft.mkdir(parents=True)
    PARTS[name](draft)
    draft.rename(target)
    shutil.rmtree(downloads)
    print(f"Made {target}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
parser.add_argument("-o", "--output", type=Path, default=Path("sources"), metavar="FOLDER")
parser.add_argument("--pubmed-files", type=int, default=20, metavar="N", help="the newest N (default: %(default)s)")
for publisher, default in ADDRESSES.items():
    parser.add_argument(
        f"--{publisher}", default=default, metavar="PLACE", help="a URL or a path (default: %(default)s)"
    )
args = parser.parse_args()
if unknown := set(args.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)!r}; choose from {', '.join(PARTS)}")
if args.pubmed_files < 1:
    parser.error("--pubmed-files must be at least 1")

downloads = args.output / ".downloads"
socket.setdefaulttimeout(120)
with exit_on_error():
    for name in [name for name in PARTS if name in (args.parts or PARTS)]:
        make(name)
