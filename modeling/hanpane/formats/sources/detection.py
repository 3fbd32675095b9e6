"""Telling an input's format from its name, or from its first lines where the name leaves it open."""

import re

from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.sources.companions import annotations_beside
from hanpane.formats.sources.source import Malformed, Source, not_in_encoding

_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".xlsx": "xlsx",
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


def detect_format(source: Source) -> str:
    name = uncompressed_name(source.path.name.lower()) if source.path else None
    suffix = name.suffix if name else ""
    if source.head.startswith(b"%PDF-"):
        return "pdf"
    if source.head.startswith(b"PAR1\x15"):
        return "parquet"
    if _FORMAT_OF_SUFFIX.get(suffix) in ("pdf", "parquet", "xlsx"):
        return _FORMAT_OF_SUFFIX[suffix]
    if annotations_beside(source.path, "brat"):
        return "brat"
    _refuse_binary(source)
    head = source.head_text().lstrip()
    if suffix in _FORMAT_OF_SUFFIX:
        if _FORMAT_OF_SUFFIX[suffix] == "jsonl" and _is_bioc_json(head):
            return "bioc-json"
        return _FORMAT_OF_SUFFIX[suffix]
    if annotations_beside(source.path, "chemdner"):
        return "chemdner"
    if name and name.name.endswith("abstracts.txt") and re.match(r"[A-Z]*[0-9]\w*\t[^\t\n]*\t", head):
        return "chemdner"
    if format := _xml_format(head, by_name=suffix in (".xml", ".nxml")):
        return format
    if suffix == ".json" or re.match(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:', head):
        if _is_bioc_json(head):
            return "bioc-json"
        return "json" if suffix == ".json" or re.match(r"\[|\{\s*\n", head) else "jsonl"
    if re.match(r"[^|\t\n]+\|[tT]\|", head):
        return "pubtator"
    if re.match(r"PMID- *[0-9]", head):
        return "medline"
    if source.options.columns or _has_table_header(head):
        return "tsv"
    if _is_conll(head):
        return "conll"
    if suffix in (".tsv", ".tab"):
        return "tsv"
    return "text"


def _refuse_binary(source: Source) -> None:
    if source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or source.head[257:262] == b"ustar":
        raise Malformed("this is an archive or an office document; unpack it, or save it as text, CSV or PDF")
    head = source.head_text()
    # UTF-16 without a byte order mark is valid UTF-8, but half of it is zeros.
    if head.count("\0") > 2 + len(head) // 5:
        raise Malformed(not_in_encoding(source.encoding))


def _xml_format(head: str, by_name: bool) -> str | None:
    if not by_name and not head.startswith("<"):
        return None
    root = re.search(r"<(?![?!])(?:[\w.-]+:)?([\w.-]+)", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", head))
    if root and root[1] in _FORMAT_OF_XML_ROOT:
        return _FORMAT_OF_XML_ROOT[root[1]]
    if by_name or head.startswith("<?xml"):
        if not root:
            raise Malformed("it has no XML element; it is empty, cut off or not XML")
        raise Malformed(f"the root element <{root[1][:60]}> is not that of PubMed XML, JATS or BioC")
    return None


def _is_bioc_json(head: str) -> bool:
    return bool(re.search(r'"infons"\s*:\s*\{|"passages"\s*:\s*\[\s*\{\s*"(?:offset|bioctype)"', head))


def _is_conll(head: str) -> bool:
    if head.startswith(("-DOCSTART-", "#begin document")):
        return True
    rows = [line.split() for line in head.splitlines()[:200] if line.strip() and not line.startswith("# ")]
    tags = [row[-1] for row in rows if len(row) > 1 and re.fullmatch(r"O|[BIESLU](?:-\S+)?", row[-1])]
    # Without an O, it may be a list such as "vitamin B", "vitamin E".
    return "O" in tags and len(tags) >= max(2, 0.8 * len(rows))


def _has_table_header(head: str) -> bool:
    """Tables come through pipes too, and spreadsheets and Web of Science save them as .txt."""
    pairs = ({"title", "abstract"}, {"ti", "ab"}, {"id", "text"}, {"pmid", "abstract"}, {"id", "abstract"})
    for line in head.splitlines()[:5]:
        # Prose has a space after each comma.
        cells = {cell.strip('"').lower() for cell in re.split("[\t,;]", line)}
        if any(cells >= pair for pair in pairs):
            return True
    return False
