"""TeX as text with marked scripts: H$_2$O, {\\alpha}, \\mathrm{H_2SO_4}."""

import re
import unicodedata
from functools import lru_cache

from hanpane.formats.articles.scripts import POWER, RAISED, lowered, raised
from hanpane.formats.sources.source import Malformed

MAX_NESTING = 100

_TOKEN = re.compile(
    r"""\\(?:['"`^~=.]|[cvuHkr](?=[ {]))\s*(?:\{\\?[A-Za-z]\}|\\?[A-Za-z])"""  # an accent and its letter
    r"|\\(?:begin|end|[hv]space|label|cite[a-z]*|h?phantom|color|textcolor)\*?\s*\{[^{}]*\}"
    r"|\\[A-Za-z]+ ?|\\.|[{}$_^~]|[^\\{}$_^~]+",
    re.DOTALL,
)
_ESCAPED = {"\\": " ", ",": " ", ";": " ", ":": " ", "!": "", "-": "", "/": "", "@": ""}
_MATH_EDGES = ("$", r"\(", r"\)", r"\[", r"\]")
_TEXT_COMMANDS = ("text", "mbox", "hbox", "textrm", "textit", "textbf")
# mhchem needs no braces: SO4^2-, H_2O.
_CE_SCRIPT = re.compile(r"\^(\d+[-+]?|[-+])|_(?=\d)")
# Zotero writes these for signs that mean something to TeX or HTML.
_SIGNS = {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotesingle": "'",
    "sqrt": "√",
}
_DOCUMENT = re.compile(r"(?s)\\begin\{document\}(.*)")


def from_tex(source: str, *, math: bool = False) -> str:
    """With `math`, the whole is a formula, and may be wrapped in a LaTeX document, as publishers do."""
    if math and (body := _DOCUMENT.search(source)):
        source = body[1].partition(r"\end{document}")[0]
    if math:
        source = source.strip().strip("$")
    elif len(re.findall(r"(?<!\\)\$", source)) % 2:
        source = re.sub(r"(?<!\\)\$", r"\\$", source)  # a price
    return _group(_TOKEN.findall(source)[::-1], math, 0)


def _group(tokens: list[str], math: bool, depth: int) -> str:
    pieces = []
    while tokens and ((token := tokens.pop()) != "}" or not depth):
        if token in _MATH_EDGES:
            math = not math if token == "$" else token[1] in "(["
        else:
            pieces.append(_piece(token, tokens, math, depth))
    return "".join(pieces)


def _piece(token: str, tokens: list[str], math: bool, depth: int) -> str:
    if depth > MAX_NESTING:
        raise Malformed(f"the TeX is over the limit of {MAX_NESTING} levels of nesting")

    def argument(math: bool = math) -> str:
        while tokens and tokens[-1].isspace():
            tokens.pop()
        if not tokens or tokens[-1] in ("}", *_MATH_EDGES):
            return ""
        first = tokens.pop().lstrip()
        if first[0] != "\\" and len(first) > 1:
            tokens.append(first[1:])
            first = first[0]
        return _piece(first, tokens, math, depth + 1)

    name = token[1:].rstrip() if token[0] == "\\" else None
    # Outside a formula, exports leave these two unescaped, as in file_name.
    is_script = math or tokens[-1:] == ["{"]
    if token == "{":
        return _group(tokens, math, depth + 1)
    if (token == "_" and is_script) or name == "textsubscript":
        return lowered(argument())
    if (token == "^" and is_script) or name == "textsuperscript":
        script = argument()
        return "°" if script == "∘" else raised(script, RAISED if name else POWER)
    if name is None:
        if token in ("~", "}"):
            return "" if token == "}" else "~" if tokens and tokens[-1][0].isdigit() and not math else " "
        return "".join(token.split()).replace("&", " ") if math else token.replace("---", "—").replace("--", "–")
    if name in ("frac", "dfrac", "tfrac"):
        return fraction(argument(), argument())
    if name in ("ce", "ch"):
        return _CE_SCRIPT.sub(lambda script: raised(script[1], POWER) if script[1] else "", argument(math=False))
    if name in _TEXT_COMMANDS:
        return argument(math=False)
    return _symbol(token.rstrip() or token) if name else " "


def fraction(*terms: str) -> str:
    return "/".join(term if term.isalnum() else f"({term})" for term in terms)


@lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    """What a command prints by itself. One that only styles its argument prints nothing, and the argument stays."""
    name = command[1:]
    if len(name) == 1 and not name.isalpha():
        return _ESCAPED.get(name, name)
    if name in _SIGNS:
        return _SIGNS[name]
    from pylatexenc.latex2text import LatexNodes2Text

    converter = LatexNodes2Text()
    if not name.isalpha():
        is_accent = not name[:2].isalpha()
        return unicodedata.normalize("NFC", converter.latex_to_text(command.replace(r"\i", "i"))) if is_accent else ""
    # \upalpha and \textalpha are upright forms of \alpha.
    for known in (name, name.removeprefix("up").removeprefix("Up"), name.removeprefix("text")):
        printed = getattr(converter.latex_context.get_macro_spec(known), "simplify_repl", None)
        if isinstance(printed, str) and "%" not in printed:
            return printed
    # A word in capitals or an operator, such as an author's own \DMSO, is better kept than lost.
    return name if name[0].isupper() and not name.startswith("Big") else ""
