"""MathML as text with marked scripts."""

from hanpane.formats.articles.scripts import POWER, lowered, raised
from hanpane.formats.articles.tex import fraction
from hanpane.formats.sources.xml_records import Element, entity_text, exact_text, local_name

_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def from_mathml(element: Element) -> str:
    name = local_name(element)
    if not name:
        return entity_text(element)
    if name in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if name in ("mtext", "ms"):
        return exact_text(element)
    if name in ("mi", "mn", "mo"):
        return exact_text(element).strip().translate(_INVISIBLE_OPERATORS)
    terms = [from_mathml(child) for child in element]
    match name, terms:
        case "msub" | "munder", [base, below]:
            return base + lowered(below)
        case "msup", [base, above]:
            return base + raised(above, POWER)
        case "msubsup" | "munderover", [base, below, above]:
            return base + lowered(below) + raised(above, POWER)
        case "mover", [base, above] if above.isalnum():
            return f"{base} {above} "
        case "mmultiscripts", [base, *scripts]:
            # An isotope's mass number comes last in the markup, and first in print.
            split = ([local_name(child) for child in element][1:] + ["mprescripts"]).index("mprescripts")  # noqa: RUF005
            return "".join(raised(mass, POWER) for mass in scripts[split + 2 :: 2]) + base + _scripts(scripts[:split])
        case "mfenced", _:
            separator = element.get("separators", ",").strip()[:1]
            return element.get("open", "(") + separator.join(terms) + element.get("close", ")")
        case "mfrac", _:
            return fraction(*terms)
        case "msqrt", _:
            return f"√({''.join(terms)})"
        case "mspace" | "mtd" | "mroot", _:
            return " ".join(terms) + " "
    tails = ((child.tail or "").strip() for child in element)
    return (element.text or "").strip() + "".join(term + tail for term, tail in zip(terms, tails, strict=True))


def _scripts(pairs: list[str]) -> str:
    return "".join(raised(script, POWER) if index % 2 else lowered(script) for index, script in enumerate(pairs))
