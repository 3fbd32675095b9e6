"""Telling an input's format from its name, or from its first lines where the name leaves it open."""

import re
from pathlib import PurePath

from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.sources.companions import annotations_beside
from hanpane.formats.sources.source import (
    OLE_MARK,
    ZIP_MARK,
    Malformed,
    Source,
    UnknownKind,
    Unsupported,
    not_in_encoding,
)


def _by(groups: dict[str, str]) -> dict[str, str]:
    return {key: format for format, keys in groups.items() for key in keys.split()}


_BINARY_OF_SUFFIX = _by(
    {
        "pdf": ".pdf",
        "parquet": ".parquet",
        "xlsx": ".xlsx .xlsm .ods",
        "docx": ".docx",
        "zip": ".zip",
        "tar": ".tar .tgz",
    }
)
_FORMAT_OF_SUFFIX = _by(
    {
        "jsonl": ".jsonl .ndjson",
        "csv": ".csv",
        "medline": ".nbib .medline",
        "ris": ".ris",
        "bibtex": ".bib .bibtex",
        "wos": ".ciw",
        "html": ".html .htm .xhtml",
        "pubtator": ".pubtator",
        "conll": ".conll .iob .iob2 .bio .gold_conll .v4_gold_conll",
    }
)
_FORMAT_OF_XML_ROOT = _by(
    {
        "pubmed": "PubmedArticleSet PubmedArticle PubmedBookArticleSet MedlineCitationSet",
        "jats": "article pmc-articleset OAI-PMH",
        "bioc": "collection",
        "patent": "us-patent-grant us-patent-application ep-patent-document",
        "elsevier": "full-text-retrieval-response",
        "tei": "TEI teiCorpus",
        "html": "html HTML",
    }
)
_FORMAT_OF_START = {
    "pubtator": r"[^|\t\n]+\|[tT]\|",
    "medline": r"PMID- *[0-9]",
    "ris": r"(?:.*\n){0,10}?TY  ?- [A-Za-z]+\s*\n",
    "wos": r"FN[ \xa0].*\s+VR\s[0-9]|PT [A-Z]\s*\n[A-Z]{2} ",
    "bibtex": r"(?:.*\n){0,20}?\s*@[A-Za-z]+ *\{[^\n={}]*,\s*[\w-]+\s*=",
}
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".rst")
_OTHER_DOCUMENTS = _by(
    {
        "RTF": ".rtf",
        "an old Word file": ".doc",
        "OpenDocument text": ".odt",
        "slides": ".ppt .pptx .odp",
        "a web archive": ".mht .mhtml .webarchive",
        "an e-book": ".epub",
        "LaTeX": ".tex",
    }
)
_STRUCTURE_SUFFIXES = (".mol", ".mol2", ".sdf", ".rxn", ".cif", ".pdb", ".xyz", ".smi", ".cdx", ".cdxml")
# As plain text, these would be tagged with their field codes and authors.
_UNREAD_OF_START = {
    r"%0 [A-Z].*\s+%[A-Z0-9] |(?:<\?xml[^>]*>\s*)?<xml>\s*<records\b": (
        "EndNote's own export cannot be read; export RIS"
    ),
    r"(?:HHHHHT.*\s+)?PATN\s+WKU |(?s:.{0,300})<!DOCTYPE (?:PATDOC|patent-application-publication)\b": (
        "the USPTO's formats from before 2005 cannot be read; save the patent's web page instead"
    ),
}


def detect_format(source: Source, *, in_folder: bool = False) -> str:
    """A file that was named is plain text if it is nothing else. One that was found must also be called so."""
    name = uncompressed_name(PurePath(source.label).name.lower()) if source.path or source.depth else None
    suffix = name.suffix if name else ""
    if format := _binary_format(source, suffix):
        return format
    if annotations_beside(source.path, "brat"):
        return "brat"
    head = source.head_text().lstrip()
    # UTF-16 without a byte order mark is valid UTF-8, but half of it is zeros.
    if head.count("\0") > 2 + len(head) // 5:
        is_known = suffix in (*_FORMAT_OF_SUFFIX, ".txt", ".xml", ".nxml", ".json", ".tsv")
        raise (Malformed if is_known else UnknownKind)(not_in_encoding(source.encoding))
    if cause := next((cause for start, cause in _UNREAD_OF_START.items() if re.match(start, head[:8192])), None):
        raise Unsupported(cause)
    format = _text_format(source, head, name, in_folder)
    if format == "text" and in_folder and (suffix not in _TEXT_SUFFIXES or (not suffix and "\0" in head)):
        raise UnknownKind("it is of no known kind")
    return format


def _binary_format(source: Source, suffix: str) -> str | None:
    head = source.head
    if kind := "RTF" if head.startswith(b"{\\rtf") else _OTHER_DOCUMENTS.get(suffix):
        raise Unsupported(f"{kind} cannot be read; save it as .docx, HTML, PDF or text")
    if suffix in _STRUCTURE_SUFFIXES:
        raise UnknownKind("this file holds structures, not text; to tag it all the same, add --format text")
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if suffix in _BINARY_OF_SUFFIX:
        return _BINARY_OF_SUFFIX[suffix]
    if head.startswith(ZIP_MARK):
        is_office = re.match(rb"(?s).{30}(?:\[Content_Types\]|_rels/|docProps/|word/|xl/)", head)
        return ("docx" if b"word/" in head else "xlsx") if is_office else "zip"
    if head.startswith(OLE_MARK):
        if suffix != ".xls":
            raise Unsupported("an old office document cannot be read; save it as .docx or .xlsx")
        return "xlsx"
    return "tar" if head[257:262] == b"ustar" and head[262:263] in b"\0 " and b"\0" in head[:257] else None


def _text_format(source: Source, head: str, name: PurePath | None, in_folder: bool) -> str:
    suffix = name.suffix if name else ""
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
    if format := next((format for format, start in _FORMAT_OF_START.items() if re.match(start, head[:8192])), None):
        return format
    if (source.options.columns and not in_folder) or _has_table_header(head, source):
        return "tsv"
    if _is_conll(head):
        return "conll"
    return "tsv" if suffix in (".tsv", ".tab") else "text"


def _xml_format(head: str, by_name: bool) -> str | None:
    if not by_name and not head.startswith("<"):
        return None
    if re.match(r"(?i)(?:<\?xml[^>]*>\s*)?<!doctype html", head):
        return "html"
    root = re.search(r"<(?![?!])(?:[\w.-]+:)?([\w.-]+)([^<>]*)", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", head))
    if root and root[1] == "document" and "urn:hl7-org:v3" in root[2]:
        return "spl"
    if (
        root
        and root[1] != "full-text-retrieval-response"
        and "www.elsevier.com/xml/" in root[2]
        and root[1].endswith(("article", "doc"))
    ):
        return "elsevier"
    if root and root[1] in _FORMAT_OF_XML_ROOT:
        return _FORMAT_OF_XML_ROOT[root[1]]
    if by_name or head.startswith("<?xml"):
        if not root or root.end() == len(root.string):
            raise Malformed("it has no XML element; it is empty, cut off or not XML")
        raise UnknownKind(
            f"the root element <{root[1][:60]}> is not that of an article, patent, label or corpus that can be read"
        )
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


def _has_table_header(head: str, source: Source) -> bool:
    """Tables come through pipes too, and spreadsheets and Web of Science save them as .txt."""
    pairs = ({"title", "abstract"}, {"ti", "ab"}, {"id", "text"}, {"pmid", "abstract"}, {"id", "abstract"})
    chosen = [{name.lower() for name in source.options.columns}] if source.options.columns else []
    for line in head.splitlines()[:5]:
        # Prose has a space after each comma.
        cells = {cell.strip('"').lower() for cell in re.split("[\t,;]", line)}
        if any(cells >= pair for pair in (*pairs, *chosen)):
            return True
    return False
