"""Telling an input's format from its name, or from its first lines where the name leaves it open."""

import re

from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.companions import annotations_beside
from hanpane.formats.source import Malformed, Source, not_in_encoding

_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".nbib": "medline",
    ".medline": "medline",
    ".pdf": "pdf",
    ".pubtator": "pubtator",
} | dict.fromkeys((".conll", ".iob", ".iob2", ".bio", ".gold_conll", ".v4_gold_conll"), "conll")
_FORMAT_OF_XML_ROOT = (
    dict.fromkeys(("PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet", "MedlineCitationSet"), "pubmed")
    | dict.fromkeys(("article", "pmc-articleset", "OAI-PMH"), "jats")
    | {"collection": "bioc"}
)
_MIN_CONLL_LINES = 2


def detect_format(source: Source) -> str:
    name = uncompressed_name(source.path.name.lower()) if source.path else None
    suffix = name.suffix if name else ""
    if source.head.startswith(b"%PDF-"):
        return "pdf"
    if source.head.startswith(b"PAR1\x15"):
        return "parquet"
    if _FORMAT_OF_SUFFIX.get(suffix) in ("pdf", "parquet"):
        return _FORMAT_OF_SUFFIX[suffix]
    _refuse_binary(source)
    head = source.head_text().lstrip()
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    if annotations_beside(source.path, "brat"):
        return "brat"
    if name and name.name.endswith("abstracts.txt") and re.match(r"[0-9A-Z]+\t[^\t\n]*\t", head):
        if re.match(r"\S*[0-9]", head):
            return "chemdner"
    if format := _xml_format(head, by_name=suffix in (".xml", ".nxml")):
        return format
    if suffix == ".json" or re.match(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        is_bioc = re.search(r'"documents"\s*:\s*\[\s*(?:\]|\{)|"passages"\s*:\s*\[', head) and '"infons"' in head
        return "bioc-json" if is_bioc or re.search(r'"passages"\s*:\s*\[\s*\{', head) else "jsonl"
    if re.match(r"[^|\t\n]+\|[tT]\|", head):
        return "pubtator"
    if re.match(r"PMID- *[0-9]", head):
        return "medline"
    if _is_conll(head):
        return "conll"
    if suffix in (".tsv", ".tab") or source.options.columns or _has_table_header(head):
        return "tsv"
    return "text"


def _refuse_binary(source: Source) -> None:
    if source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or source.head[257:262] == b"ustar":
        raise Malformed("this is an archive or an office document; unpack it, or save it as text, CSV or PDF")
    head = source.head_text()
    # UTF-16 without a byte order mark is valid UTF-8, but half of it is zeros.
    if head.count("\0") > 2 + len(head) // 5:
        raise Malformed(not_in_encoding(source.options.encoding))


def _xml_format(head: str, by_name: bool) -> str | None:
    if not by_name and not head.startswith("<"):
        return None
    root = re.search(r"<(?![?!])(?:[\w.-]+:)?([\w.-]+)", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", head))
    if root and root[1] in _FORMAT_OF_XML_ROOT:
        return _FORMAT_OF_XML_ROOT[root[1]]
    if by_name or head.startswith("<?xml"):
        found = f"its root element is <{root[1][:60]}>" if root else "it has no XML element"
        raise Malformed(f"this is not PubMed XML, JATS or BioC: {found}; --format text reads it as plain text")
    return None


def _is_conll(head: str) -> bool:
    if head.startswith(("-DOCSTART-", "#begin document")):
        return True
    rows = [line.split() for line in head.splitlines()[:50] if line.strip() and not line.startswith("# ")]
    rows = rows[:-1] if len(rows) > _MIN_CONLL_LINES else rows  # the last may be cut off
    tagged = sum(len(row) > 1 and bool(re.fullmatch(r"O|[BIESLU](?:-\S+)?", row[-1])) for row in rows)
    return tagged >= max(_MIN_CONLL_LINES, 0.9 * len(rows))


def _has_table_header(head: str) -> bool:
    """Spreadsheets, and Web of Science, save tab-separated tables as .txt."""
    cells = {cell.strip(' "\r').lower() for cell in head.partition("\n")[0].split("\t")}
    return any(cells >= pair for pair in ({"title", "abstract"}, {"ti", "ab"}, {"id", "text"}))
