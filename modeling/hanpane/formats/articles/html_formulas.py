"""The TeX that a web page leaves for MathJax to draw."""

import re

from lxml import etree

from hanpane.formats.sources.xml_records import Element

_FORMULA = re.compile(r"\\\(((?:(?!\\\().)+?)\\\)|\\\[((?:(?!\\\[).)+?)\\\]|\$\$(.+?)\$\$", re.DOTALL)
_TEXTS = etree.XPath(
    r".//text()[contains(., '\(') or contains(., '\[') or contains(., '$$')]"
    "[not(ancestor::script or ancestor::pre or ancestor::code or ancestor::math or ancestor::tex-math)]"
)


def mark_formulas(page: Element) -> None:
    """Put each formula in the element that JATS has for TeX."""
    for script in page.iter("script"):
        if script.get("type", "").startswith("math/tex") and not _follows_mathml(script):
            script.tag = "tex-math"
    for text in _TEXTS(page):
        holder = text.getparent()
        pieces = _FORMULA.split(text)
        setattr(holder, "tail" if text.is_tail else "text", pieces[0])
        for start in reversed(range(1, len(pieces), 4)):
            *forms, tail = pieces[start : start + 4]
            formula = etree.Element("tex-math")
            formula.text, formula.tail = next(filter(None, forms)), tail
            if text.is_tail:
                holder.addnext(formula)
            else:
                holder.insert(0, formula)


def _follows_mathml(script: Element) -> bool:
    """Once MathJax has run, the page may hold the same formula for screen readers."""
    drawn = script.getprevious()
    return drawn is not None and "MathJax" in drawn.get("class", "") and drawn.find(".//math") is not None
