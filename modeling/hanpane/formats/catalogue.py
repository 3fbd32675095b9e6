"""The formats by name: their suffixes, and the functions that read and write them."""

from collections.abc import Callable
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from hanpane.errors import HanpaneError

# name: (usual suffix, "module.function")
_READERS = {
    "text": (".txt", "articles.plain.read"),
    "jsonl": (".jsonl", "records.jsonl.read"),
    "json": (".json", "records.jsonl.read_json"),
    "csv": (".csv", "records.table_documents.read"),
    "tsv": (".tsv", "records.table_documents.read"),
    "xlsx": (".xlsx", "records.table_documents.read"),
    "parquet": (".parquet", "records.parquet.read"),
    "pubmed": (".xml", "articles.pubmed.read"),
    "medline": (".nbib", "records.medline.read"),
    "jats": (".nxml", "articles.jats.read"),
    "ris": (".ris", "records.ris.read"),
    "bibtex": (".bib", "records.bibtex.read"),
    "wos": (".txt", "records.web_of_science.read"),
    "patent": (".xml", "articles.patents.read"),
    "elsevier": (".xml", "articles.elsevier.read"),
    "tei": (".xml", "articles.tei.read"),
    "spl": (".xml", "articles.spl.read"),
    "html": (".html", "articles.web_page.read"),
    "docx": (".docx", "articles.word.read"),
    "pdf": (".pdf", "articles.pdf.document.read"),
    "pubtator": (".pubtator", "annotated.pubtator.read"),
    "bioc": (".xml", "annotated.bioc_xml.read"),
    "bioc-json": (".json", "annotated.bioc_json.read"),
    "chemdner": (".abstracts.txt", "annotated.chemdner.read"),
    "brat": (".txt", "annotated.brat.read"),
    "conll": (".conll", "annotated.conll.read"),
}
_WRITERS = {
    "terminal": ("", "terminal.write"),
    "jsonl": (".jsonl", "records.jsonl.write"),
    "csv": (".csv", "records.mention_table.write_csv"),
    "tsv": (".tsv", "records.mention_table.write_tsv"),
    "xlsx": (".xlsx", "records.mention_table.write_xlsx"),
    "parquet": (".parquet", "records.parquet.write"),
    "html": (".html", "report.page.write"),
    "pubtator": (".pubtator", "annotated.pubtator.write"),
    "bioc": (".xml", "annotated.bioc_xml.write"),
    "bioc-json": (".json", "annotated.bioc_json.write"),
    "brat": ("", "annotated.brat.write"),
    "conll": (".conll", "annotated.conll.write"),
}

ARCHIVE_FORMATS = {"zip": ".zip", "tar": ".tar"}
INPUT_FORMATS = {name: suffix for name, (suffix, _) in _READERS.items()} | ARCHIVE_FORMATS
# The suffix is empty for "terminal", which has none, and for "brat", which writes a folder.
OUTPUT_FORMATS = {name: suffix for name, (suffix, _) in _WRITERS.items()}
ANNOTATED_FORMATS = ("jsonl", "json", "pubtator", "bioc", "bioc-json", "chemdner", "brat", "conll", "parquet")

# suffix: (pattern of the first bytes, standard module)
COMPRESSIONS = {
    ".gz": (b"\x1f\x8b", "gzip"),
    ".xz": (b"\xfd7zXZ\x00", "lzma"),
    ".bz2": (b"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", "bz2"),
    ".zst": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", "compression.zstd"),  # a frame, or a skippable one
}

_OUTPUT_OF_SUFFIX = {suffix: name for name, suffix in OUTPUT_FORMATS.items() if suffix} | {
    ".ndjson": "jsonl",
    ".htm": "html",
    ".bioc": "bioc",
}
_ALSO_CALLED = {(".json", "jsonl"), (".tsv", "conll"), (".bioc", "bioc-json")}
_OTHER_SUFFIXES = (
    *(".xls", ".xlsm", ".xlsb", ".ods", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".pptx", ".md", ".tex", ".ris"),
    *(".bib", ".nbib", ".nxml", ".ann", ".sdf", ".mol", ".smi", ".cml", ".zip", ".tar", ".tgz", ".7z"),
    *(".arrow", ".feather", ".orc", ".avro", ".h5", ".npy", ".pkl", ".db", ".sqlite", ".duckdb", ".yaml", ".yml"),
    *(".png", ".svg", ".spacy"),
)


def uncompressed_name(path: str | PathLike[str]) -> Path:
    """Return `path` without its suffix of compression, if it has one."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def output_format_of(path: str | PathLike[str]) -> str | None:
    """Return the output format that a file's name asks for, or None if it names none."""
    return _OUTPUT_OF_SUFFIX.get(uncompressed_name(path).suffix.lower())


def checked_output_format(path: Path | None, asked: str | None) -> str | None:
    """Return the format asked for, or else the one that the name says. Refuse a name that says another."""
    if path is None or path.is_dir():
        return asked
    suffix, named = uncompressed_name(path).suffix.lower(), output_format_of(path)
    if suffix in _OTHER_SUFFIXES:
        advice = (
            "; `hanpane compounds` writes structures from tagged text" if suffix in (".sdf", ".mol", ".smi") else ""
        )
        raise HanpaneError(
            f"cannot write {path}: no output is {suffix}; choose from {', '.join(_OUTPUT_OF_SUFFIX)}{advice}"
        )
    if asked and named not in (None, asked) and (suffix, asked) not in _ALSO_CALLED:
        raise HanpaneError(f"cannot write {asked} into {path}, whose name says {named}; change the name or --to")
    return asked or named


def reader_of(format: str) -> Callable[..., Any]:
    return _load(_READERS[format][1])


def writer_of(format: str) -> Callable[..., Any]:
    return _load(_WRITERS[format][1])


def _load(address: str) -> Callable[..., Any]:
    module, _, function = address.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
