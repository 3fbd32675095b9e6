"""What both pages share: a row of the table, and filling a template so that nothing else may run or load."""

import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from importlib.resources import files
from typing import IO, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hanpane.formats.report import glossary
from hanpane.formats.report.drawing import draw
from hanpane.formats.report.links import address_of

MAX_ROWS = 20_000
_CONTEXT = 110
_PACKAGE = "hanpane.formats.report"
_COUNT_OR_CHARGE = re.compile(r"(?<=[A-Za-z\]])([0-9.]+)|([+-])([0-9]*)$")


@dataclass(slots=True)
class Row:
    """A compound, or a name that has no identity. In the lists, the commonest comes first."""

    name: str
    inchikey: str | None
    smiles: str | None
    formula: str | None
    ids: list[str]
    written_as: list[str]
    evidence: list[str]
    mentions: int
    documents: int
    type: str | None = None
    score: float | None = None
    example: str | None = None
    example_document: str | None = None
    is_unresolved: bool = False


def render(template: str, scripts: list[str], out: IO[bytes], rows: list[Row], **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader(_PACKAGE, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(drawn=draw, address=address_of, counted=counted, typeset=typeset, excerpt=excerpt)
    environment.globals.update(glossary=glossary)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    style, script = _joined(["style.css"]), _joined(scripts)
    policy = f"default-src 'none'; base-uri 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}"
    evidence = sorted({kind for row in rows for kind in row.evidence})
    values.update(rows=rows, evidence=evidence, unresolved=sum(1 for row in rows if row.is_unresolved))
    for piece in environment.get_template(template).generate(policy=policy, style=style, script=script, **values):
        out.write(piece.encode(errors="replace"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def typeset(formula: str) -> Markup:
    """Lower the counts and raise the charge, which turns from "+2" to "2+"."""
    pieces, position = [], 0
    for match in _COUNT_OR_CHARGE.finditer(formula):
        count, sign, charge = match.groups()
        markup = f"<sub>{count}</sub>" if count else f"<sup>{charge}{sign.replace('-', '−')}</sup>"
        pieces += [formula[position : match.start()], Markup(markup)]
        position = match.end()
    return Markup().join([*pieces, formula[position:]])


def excerpt(sentence: str, name: str) -> Markup:
    """The name in bold, among as much of its sentence as a row has room for."""
    found = re.search(rf"(?<!\w){re.escape(' '.join(name.split()))}(?!\w)", sentence)
    start, end = found.span() if found else (0, 0)
    before = "…" * (start > _CONTEXT) + sentence[max(start - _CONTEXT, 0) : start]
    after = sentence[end : end + _CONTEXT] + "…" * (len(sentence) > end + _CONTEXT)
    return Markup("{}<b>{}</b>{}").format(before, sentence[start:end], after)


def _joined(names: list[str]) -> Markup:
    return Markup("\n".join(files(_PACKAGE).joinpath(name).read_text(encoding="utf-8") for name in names))


def _allowed(content: str) -> str:
    return f"'sha256-{b64encode(sha256(content.encode()).digest()).decode()}'"
