"""Marked-up prose as plain text: H<sub>2</sub>O reads H2O, and each paragraph, heading and table row is a line."""

import re
from collections.abc import Iterable

from hanpane.formats.articles.grid import Grid
from hanpane.formats.articles.mathml import from_mathml
from hanpane.formats.articles.scripts import AFTER_SUBSCRIPT, CHARGE, CITED, RAISED, REFERENCE, raised, settle
from hanpane.formats.articles.tex import from_tex
from hanpane.formats.articles.vocabulary import Role, role_of
from hanpane.formats.building import Part
from hanpane.formats.sources.source import check_size
from hanpane.formats.sources.xml_records import Element, entity_text, exact_text, local_name

# White space in the markup means nothing, so the text's own line ends and tabs travel as control characters.
LINE, _TAB, _BREAK = "\x01\x02\x08"
_MAX_NAME = 300
_CITATION_TYPES = ("bibr", "fn", "table-fn", "foot", "aff", "author-notes", "corresp")
_BONDS = {"sbnd": "–", "dbnd": "=", "tbnd": "≡", "rad": "•", "[double bond": "=", "[triple bond": "≡", "[radical": "•"}
_BREAKS = re.compile(f"{_BREAK}[ {_BREAK}]*")
_REACTION_SIGN = re.compile(r"\+(?=[\d./]*[(\[]?[A-Z])|[→⟶⇌⇄↔]")
_RAISED_STYLE = re.compile(r"(?i)(?:^|[\s_:-])su(?:(p)(?:er)?|b)(?:script)?(?:$|[\s;_])")
_INLINE, _SUBSCRIPT = Role.INLINE, Role.SUBSCRIPT


def plain_text(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    return "\n".join(part.text for part in flatten([element]))


def flatten(elements: Iterable[Element], name: str | None = None, *, untitled: str | None = None) -> list[Part]:
    """Give what the elements hold in reading order, each part named by `name` and the headings above it."""
    flattener = _Flattener(name, untitled)
    for element in elements:
        flattener.paragraph(element, None)
        flattener.flush()
    return flattener.parts


def tidy(text: str) -> str:
    """Turn marked text into its final lines."""
    text = " ".join(text.split())
    if _BREAK in text:
        text = _BREAKS.sub(_line_break, text)
    text = settle(text)
    if LINE not in text:
        return text.strip()
    lines = (line.strip() for line in text.replace(f" {_TAB}", _TAB).replace(f"{_TAB} ", _TAB).split(LINE))
    return "\n".join(line for line in lines if line.strip(_TAB)).replace(_TAB, "\t")


def _line_break(match: re.Match[str]) -> str:
    """Inside a cell, a line break must keep two names apart without ending the row."""
    text = match.string
    before, after = text[max(match.start() - 3, 0) : match.start()].rstrip(), text[match.end() : match.end() + 1]
    if before[-1:] in f"{LINE}{_TAB}" or after in f"{LINE}{_TAB}" or re.search(r"\S[-‐]\Z", before):
        return ""
    return " " if before[-1] in ",;:./" or after == "(" else "; "


def _as_reaction(formula: str) -> str:
    """Formulas come without spaces, and "CO2+H2" would hold an ion."""
    return _REACTION_SIGN.sub(r" \g<0> ", formula)


class _Flattener:
    def __init__(self, name: str | None, untitled: str | None) -> None:
        self.parts: list[Part] = []
        self._out = [""]
        self._root, self._untitled = [name] if name else [], untitled
        self._headings: list[tuple[int, str]] = []
        self._floats: list[Element] = []
        self._depth = self._open_paragraphs = self._size = 0
        # Inside a cell, a script or a heading, nothing may end the line.
        self._confined = False

    def flush(self, kind: str | None = None) -> None:
        text = tidy("".join(self._out))
        self._out[:] = [""]
        if text:
            name = " / ".join([*self._root, *(heading for _, heading in self._headings)])[:_MAX_NAME]
            self.parts.append(Part(name or self._untitled, text, kind))

    def _children(self, element: Element) -> None:
        out = self._out
        if text := element.text:
            out.append(text)
        for child in element:
            role = role_of(child.tag)
            if role is _INLINE or role is _SUBSCRIPT:
                if role is _SUBSCRIPT:
                    self._drop_indentation()
                if len(child):
                    self._children(child)
                elif text := child.text:
                    out.append(text)
                if role is _SUBSCRIPT:
                    out.append(AFTER_SUBSCRIPT)
            else:
                _HANDLERS[role](self, child, element)
            if text := child.tail:
                out.append(text)

    def _inner(self, element: Element) -> str:
        """Return an element's marked text, and add nothing to the output."""
        if not len(element):
            return element.text or ""
        outer, self._out = self._out, [""]
        was_confined, self._confined = self._confined, True
        self._children(element)
        inner, self._out, self._confined = self._out, outer, was_confined
        return "".join(inner)

    def _drop_indentation(self) -> None:
        # Pretty-printers put a line end between neighbouring elements, as in <i>N</i><sub>2</sub>.
        if (last := self._out[-1]).isspace() and "\n" in last:
            self._out[-1] = ""

    def _end_line(self) -> None:
        self._out.append(_BREAK if self._confined else LINE)

    def superscript(self, element: Element, _: Element) -> None:
        text = self._inner(element)
        if self._out[-1].isspace() and CHARGE.fullmatch(text):
            self._drop_indentation()
        self._out.append(raised(text))

    def styled(self, element: Element, parent: Element) -> None:
        style = _RAISED_STYLE.search(f"{element.get('rend', '')} {element.get('class', '')} {element.get('style', '')}")
        if style and style[1] and len(element) < 20 and len(exact_text(element)) < 40:
            self.superscript(element, parent)
        else:
            self._children(element)
            self._out.append(AFTER_SUBSCRIPT if style else "")

    def link(self, element: Element, parent: Element) -> None:
        if any(role_of(child.tag) in _WHOLE_LINES for child in element):
            self._children(element)
            return
        text = self._inner(element)
        bare = text.strip()
        is_citation = (element.get("ref-type") or element.get("type")) in _CITATION_TYPES
        if not is_citation and bare:
            last = self._out[-1][-1:]
            is_attached = last and not last.isspace() and last not in f"([{LINE}"
            # Outside HTML, a plain number in a link is a figure's or a compound's.
            is_attached = is_attached and (element.tag == "a" or bare[0] in "[(")
            is_raised = bare[0] == RAISED or role_of(parent.tag) is Role.SUPERSCRIPT
            number = bare.strip(f"{RAISED}\x06[]()").replace(f"\x06{RAISED}", "").replace(RAISED, "")
            is_citation = bool((is_raised or is_attached) and REFERENCE.fullmatch(number))
        self._out.append(raised(text, CITED) if is_citation else text)

    def spaced(self, element: Element, _: Element) -> None:
        text = self._inner(element)
        self._out.append(" " if text == "•" else f" {text} ")

    def line_break(self, element: Element, _: Element) -> None:
        if not self._out[-1].rstrip().endswith(("-", "‐")) or self._out[-1].rstrip()[-2:-1] in " ":
            self._end_line()
        elif element.tail:
            self._out[-1], element.tail = self._out[-1].rstrip(), element.tail.lstrip()

    def tab(self, element: Element, _: Element) -> None:
        """People set tables with tabs, so one keeps two names apart. One that only indents is dropped."""
        if self._out[-1][-1:].strip(LINE + _TAB):
            self._out.append(_BREAK if self._confined else _TAB)

    def block(self, element: Element, _: Element) -> None:
        self._end_line()
        self._children(element)
        self._end_line()

    def paragraph(self, element: Element, _: Element) -> None:
        is_paragraph = role_of(element.tag) is Role.PARAGRAPH
        self._open_paragraphs += is_paragraph
        self._end_line()
        self._children(element)
        self._end_line()
        self._open_paragraphs -= is_paragraph
        self._place_floats()

    def float(self, element: Element, parent: Element) -> None:
        if self._open_paragraphs or self._confined:
            self._floats.append(element)
            self._out.append(" " if self._out[-1][-1:].isalnum() and (element.tail or "")[:1].isalnum() else "")
        else:
            self.block(element, parent)

    def _place_floats(self) -> None:
        if self._floats and not (self._open_paragraphs or self._confined):
            floats, self._floats = self._floats, []
            for element in floats:
                self.block(element, None)

    def section(self, element: Element, parent: Element) -> None:
        # In HTML, the headings alone give the levels.
        if self._confined or not any(role_of(child.tag) is Role.TITLE for child in element):
            self.block(element, parent)
            return
        self.flush()
        self._depth += 1
        self._children(element)
        self.flush()
        self._close(self._depth)
        self._depth -= 1

    def title(self, element: Element, parent: Element) -> None:
        if self._confined or not self._depth or role_of(parent.tag) is not Role.SECTION:
            self.block(element, parent)
        else:
            self._write_heading(element, self._depth)

    def heading(self, element: Element, parent: Element) -> None:
        if self._confined:
            self.block(element, parent)
            return
        self.flush()
        level = element.get("level", element.tag)[-1:]
        self._write_heading(element, self._depth + (int(level) if level in tuple("123456789") else 1))

    def _write_heading(self, element: Element, level: int) -> None:
        text = re.sub(f"(?<=[^ ][-‐]){_BREAK}", "", self._inner(element)).replace(_BREAK, " ")
        self._close(level)
        if name := tidy(text)[:_MAX_NAME]:
            self._headings.append((level, name))
        self._out.append(text)
        self.flush("heading")

    def _close(self, level: int) -> None:
        self._headings = [heading for heading in self._headings if heading[0] < level]

    def table(self, element: Element, parent: Element) -> None:
        if self._confined:
            self.block(element, parent)
            return
        rows: list[str] = []
        notes: list[Element] = []
        self._rows(element, Grid(), rows, notes)
        self.flush()
        self._out += [LINE, LINE.join(rows)]
        self.flush("table")
        self._floats[:0] = notes
        self._place_floats()

    def _rows(self, group: Element, grid: Grid, rows: list[str], notes: list[Element]) -> None:
        self._out.append(group.text or "")
        children = list(group)
        feet = list(group.iterchildren("{*}tfoot"))
        for child in [child for child in children if child not in feet[:1]] + feet[:1] if feet else children:
            role = role_of(child.tag)
            if role is Role.ROW:
                for cell in child:
                    grid.add(
                        self._inner(cell) if len(cell) else cell.text or "",
                        dict(items) if (items := cell.items()) else None,
                    )
                rows.append(_TAB.join(grid.end_row()))
                check_size(size := self._size + len(rows[-1]))
                self._size = size
            elif role is Role.ROWS:
                self._rows(child, Grid() if local_name(child) == "tgroup" else grid, rows, notes)
            elif role is Role.COLUMN:
                grid.declare(child.attrib)
            elif role is not Role.SKIPPED and rows:
                notes.append(child)
            elif role is not Role.SKIPPED:
                self.block(child, group)

    def mathml(self, element: Element, _: Element) -> None:
        self._out.append(_as_reaction(from_mathml(element)))

    def tex(self, element: Element, _: Element) -> None:
        self._out.append(_as_reaction(from_tex(exact_text(element), math=True)))

    def alternatives(self, element: Element, _: Element) -> None:
        forms = [form for form in element if role_of(form.tag) is not Role.PICTURE and local_name(form) != "graphic"]
        if forms := [form for form in forms if exact_text(form).strip()]:
            best = min(forms, key=lambda form: role_of(form.tag) is Role.TEX)
            _HANDLERS.get(role_of(best.tag), _Flattener.spaced)(self, best, element)

    def picture(self, element: Element, _: Element) -> None:
        """Publishers draw some characters, such as bonds. One that is unknown must still keep its neighbours apart."""
        label = element.get("name") or element.get("alt") or ""
        code = re.search(r"/char_([0-3][0-9A-Fa-f]{3})\.", element.get("src", ""))
        known = next((bond for start, bond in _BONDS.items() if label.startswith(start)), None)
        is_in_word = self._out[-1][-1:].strip(LINE + _BREAK).strip() and (element.tail or "")[:1].isalnum()
        drawn = chr(max(int(code[1], 16), 32)) if code else label if len(label) == 1 and label > "~" else None
        self._out.append(known or drawn or ("\ufffd" if is_in_word else ""))

    def entity(self, element: Element, _: Element) -> None:
        self._out.append(entity_text(element))

    def skip(self, element: Element, _: Element) -> None:
        pass


_WHOLE_LINES = (Role.BLOCK, Role.PARAGRAPH, Role.HEADING, Role.TABLE, Role.SECTION, Role.FLOAT)
_HANDLERS = {
    Role.SUPERSCRIPT: _Flattener.superscript,
    Role.STYLED: _Flattener.styled,
    Role.LINK: _Flattener.link,
    Role.SPACED: _Flattener.spaced,
    Role.LINE_BREAK: _Flattener.line_break,
    Role.TAB: _Flattener.tab,
    Role.PARAGRAPH: _Flattener.paragraph,
    Role.FLOAT: _Flattener.float,
    Role.SECTION: _Flattener.section,
    Role.TITLE: _Flattener.title,
    Role.HEADING: _Flattener.heading,
    Role.TABLE: _Flattener.table,
    Role.MATHML: _Flattener.mathml,
    Role.TEX: _Flattener.tex,
    Role.ALTERNATIVES: _Flattener.alternatives,
    Role.PICTURE: _Flattener.picture,
    Role.ENTITY: _Flattener.entity,
    Role.SKIPPED: _Flattener.skip,
    **dict.fromkeys((Role.BLOCK, Role.ROWS, Role.ROW, Role.CELL, Role.COLUMN), _Flattener.block),
}
