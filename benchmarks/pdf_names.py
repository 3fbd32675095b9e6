"""How many of an article's names does its PDF give? python benchmarks/pdf_names.py ARTICLE.xml ...

Chromium prints the paragraphs of each article (JATS, Elsevier, patent or HTML) in two justified, hyphenated columns,
with running heads. The names tagged in the markup are the reference. pdftext and pdfminer.six are measured too,
if they are installed.
"""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from importlib.util import find_spec
from pathlib import Path

import pypdfium2
from lxml import etree

from hanpane import Tagger
from hanpane.formats import read_documents

STYLE = """
@page { size: A4; margin: 22mm 16mm; font: 8pt sans-serif;
        @top-left { content: "Journal of Examples" } @bottom-right { content: "Vol. 7 | " counter(page) } }
div { columns: 2; column-gap: 6mm; font: 9.5pt/1.25 serif; text-align: justify }
p { margin: 0; text-indent: 1em } sub, sup { font-size: 70%; line-height: 0 }
"""
TAGS = {"sub": "sub", "inf": "sub", "sup": "sup", "i": "i", "italic": "i"}
LEFT_OUT = ("table", "tables", "table-wrap", "fig", "math", "ul", "ol", "script", "ref-list")
SYLLABLE = re.compile(r"(?<=[a-z]{2}[aeiouy])(?=[bcdfglmnprstvz][aeiouy][a-z]{2})")


def name_of(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inline(element: etree._Element) -> str:
    if name_of(element) in ("", *LEFT_OUT):
        return ""
    text = html.escape(element.text or "") + "".join(inline(child) + html.escape(child.tail or "") for child in element)
    tag = TAGS.get(name_of(element))
    return f"<{tag}>{text}</{tag}>" if tag else text


def paragraphs(article: Path) -> str:
    parser = (
        etree.HTMLParser(encoding="utf-8") if article.suffix == ".html" else etree.XMLParser(resolve_entities=False)
    )
    elements = etree.parse(article, parser).iter()
    chosen = (
        element for element in elements if name_of(element) in ("p", "para") or "NLM_p" in (element.get("class") or "")
    )
    return "".join(f"<p>{text}</p>" for text in map(inline, chosen) if len(text) > 200)


def printed(body: str, folder: Path) -> Path:
    page, pdf = folder / "print.html", folder / "print.pdf"
    page.write_text(
        f"<!doctype html><meta charset=utf-8><style>{STYLE}</style><div>{SYLLABLE.sub('&shy;', body)}", "utf-8"
    )
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --no-pdf-header-footer" + " --no-sandbox" * (
        os.name == "posix" and not os.geteuid()
    )
    command = [shutil.which("chromium") or "chrome", *flags.split(), f"--user-data-dir={folder / 'profile'}"]
    subprocess.run([*command, f"--print-to-pdf={pdf}", page.as_uri()], check=True, capture_output=True)
    return pdf


def readers() -> dict:
    found = {
        "hanpane": lambda pdf: next(read_documents(pdf)).text,
        "PDFium's plain text": lambda pdf: "\n".join(
            page.get_textpage().get_text_range().replace("\ufffe", "-\n") for page in pypdfium2.PdfDocument(pdf)
        ),
    }
    if find_spec("pdftext"):
        from pdftext.extraction import plain_text_output

        found["pdftext"] = lambda pdf: plain_text_output(str(pdf))
    if find_spec("pdfminer"):
        from pdfminer.high_level import extract_text

        found["pdfminer.six"] = extract_text
    return found


def names(text: str, tagger: Tagger) -> Counter:
    return Counter(" ".join(mention.text.replace("‐", "-").split()) for mention in tagger.tag([text])[0].mentions)


def loosely(names: Counter) -> Counter:
    """Line ends inside a name, and the hyphens before them, are not held against a reader."""
    return Counter(re.sub("[ -]", "", name) for name in names.elements())


def main() -> None:
    tagger = Tagger(threads=1)
    totals = defaultdict(Counter)
    for article in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            body, reference = paragraphs(article), Path(scratch, "reference.html")
            reference.write_text(body, "utf-8")
            expected, pdf = names(next(read_documents(reference)).text, tagger), printed(body, Path(scratch))
            for name, read in readers().items():
                start = time.process_time()
                text = read(pdf)
                seconds, found = time.process_time() - start, names(text, tagger)
                right, exact = (loosely(found) & loosely(expected)).total(), (found & expected).total()
                totals[name].update(
                    right=right, exact=exact, found=found.total(), seconds=seconds, all=expected.total()
                )
    for name, total in totals.items():
        print(
            f"{name}: {total['right'] / total['all']:.1%} of {total['all']:,} mentions, "
            f"{total['exact'] / total['all']:.1%} letter for letter; "
            f"{1 - total['right'] / total['found']:.1%} of its own are not in the markup; "
            f"{total['seconds'] / totals['hanpane']['seconds']:.1f} times hanpane's CPU time"
        )


if __name__ == "__main__":
    main()
