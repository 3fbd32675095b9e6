"""Marked-up prose as plain text: H<sub>2</sub>O reads H2O, and each paragraph, heading and table row is a line."""

import re

from hanpane.formats.sources.xml_records import Element, entity_text, local_name

_BLOCKS = frozenset(
    {"p", "title", "subtitle", "sec", "caption", "list", "list-item", "def-item", "tr", "table-wrap-foot"}
    | {"disp-quote", "disp-formula", "DispFormula", "preformat", "attrib", "statement", "speech", "verse-line"}
)
# These stand in a paragraph's markup, but are printed outside it.
_FLOATS = frozenset(
    ("fig", "fig-group", "table-wrap", "table-wrap-group", "boxed-text", "supplementary-material", "fn")
)
_SKIPPED = frozenset(("ref-list", "object-id", "permissions", "annotation", "annotation-xml", "sec-meta"))
_FOLLOWED_BY = {"td": "\t", "th": "\t", "term": "\t", "label": " ", "break": " ", "br": " ", "mspace": " "}
_WHITE_SPACE = re.compile(r"[\t\r\n]")
_SPACE_RUN = re.compile(r"[ \t\n]{2,}")
_TEX_BODY = re.compile(r"(?s)\\begin\{document\}(.*)")


def plain_text(element: Element | None) -> str:
    if element is None:
        return ""
    text = _content(element)
    return _SPACE_RUN.sub(_widest_gap, text).strip() if "  " in text or "\n" in text or "\t" in text else text.strip()


def _widest_gap(match: re.Match[str]) -> str:
    return next(gap for gap in "\n\t " if gap in match[0])


def _flowing(text: str | None) -> str:
    return _WHITE_SPACE.sub(" ", text) if text else ""


def _content(element: Element) -> str:
    name = local_name(element)
    if not name:
        return entity_text(element)
    if name in _SKIPPED:
        return ""
    if name == "math":
        return _formula(element)
    if name == "tex-math":
        source = element.text or ""
        body = _TEX_BODY.search(source)
        return _flowing(body[1].partition(r"\end{document}")[0] if body else source).strip(" $")
    if name == "alternatives":
        forms = sorted(element, key=lambda form: local_name(form) == "tex-math")
        return next((text for form in forms if (text := _content(form)).strip()), "")
    pieces, floats = [_flowing(element.text)], []
    for child in element:
        child_name, text = local_name(child), _content(child)
        if child_name in _FLOATS and name == "p":
            floats.append(f"\n{text}")
        elif child_name in _BLOCKS or child_name in _FLOATS:
            pieces.append(f" {text} " if name in ("td", "th", "def") else f"\n{text}\n")
        else:
            # A raised citation would otherwise join the name before it, as in "urea12".
            apart = pieces[-1][-1:].isalnum() and _is_citation(child)
            pieces.append((" " if apart else "") + text + _FOLLOWED_BY.get(child_name, ""))
        if child.tail:
            pieces.append(_flowing(child.tail))
    return "".join(pieces + floats)


def _is_citation(element: Element) -> bool:
    if local_name(element) == "sup" and len(element) and not element.text:
        element = element[0]
    return local_name(element) == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn")


def _formula(element: Element) -> str:
    """Flatten MathML, in which white space between the elements means nothing."""
    name = local_name(element)
    if not name:
        return entity_text(element)
    if name in _SKIPPED:
        return ""
    if name in ("mtext", "mspace"):
        return _content(element) + _FOLLOWED_BY.get(name, "")
    children = list(element)
    names = [local_name(child) for child in children]
    if "mprescripts" in names:
        # An isotope's mass number comes last in the markup, and first in print.
        split = names.index("mprescripts")
        children = children[split:] + children[:split]
    rest = (_formula(child) + _flowing(child.tail).strip() for child in children)
    return _flowing(element.text).strip() + "".join(rest)
