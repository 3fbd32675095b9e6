"""What each element does to the text, in JATS, HTML, patents, Elsevier's XML, TEI and SPL alike."""

from enum import IntEnum, auto
from functools import lru_cache


class Role(IntEnum):
    INLINE = auto()
    SUBSCRIPT = auto()
    SUPERSCRIPT = auto()
    STYLED = auto()  # raised or lowered, if its attributes say so
    LINK = auto()
    SPACED = auto()
    LINE_BREAK = auto()
    TAB = auto()
    BLOCK = auto()
    PARAGRAPH = auto()
    FLOAT = auto()  # stands in a paragraph's markup, but is printed outside it
    SECTION = auto()
    TITLE = auto()  # the heading of the section that holds it
    HEADING = auto()  # has a level of its own
    TABLE = auto()
    ROWS = auto()
    ROW = auto()
    CELL = auto()
    COLUMN = auto()
    MATHML = auto()
    TEX = auto()
    ALTERNATIVES = auto()
    PICTURE = auto()
    ENTITY = auto()
    SKIPPED = auto()


_TAGS = {
    Role.SUBSCRIPT: "sub inf sub2 subscript",
    Role.SUPERSCRIPT: "sup sup2 superscript",
    Role.STYLED: "span hi",
    Role.LINK: "xref cross-ref cross-refs ref a linkHtml",
    Role.SPACED: "label hsp vsp patcit nplcit",
    Role.LINE_BREAK: "br break lb",
    Role.TAB: "tab",
    Role.BLOCK: "abstract abstract-sec address article attrib blockquote caption center chem-struct-wrap claim "
    "claim-text dd details disp-formula disp-quote DispFormula display div dl dt excerpt figcaption figDesc footer "
    "formula header hr item keyword kwd legend li list list-item main ol pre preformat speech statement subtitle "
    "summary table-footnote table-wrap-foot ul verse-line",
    Role.PARAGRAPH: "p para paragraph simple-para note-para",
    Role.FLOAT: "boxed-text fig fig-group figure fn footnote note supplementary-material table-wrap table-wrap-group "
    "textbox",
    Role.SECTION: "ack acknowledgment app app-group glossary notes sec section",
    Role.TITLE: "head section-title title",
    Role.HEADING: "h1 h2 h3 h4 h5 h6 heading",
    Role.TABLE: "array def-list table",
    Role.ROWS: "tbody tfoot tgroup thead",
    Role.ROW: "def-item row tr",
    Role.CELL: "cell def entry td term th",
    Role.COLUMN: "col colgroup colspec spanspec",
    Role.MATHML: "math",
    Role.TEX: "tex-math",
    Role.ALTERNATIVES: "alternatives",
    Role.PICTURE: "glyph img inline-graphic private-char",
    Role.SKIPPED: "alt-text bibliography further-reading listBibl object-id observationMedia permissions ref-list "
    "script sec-meta sequence-list style subject",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_TEI = "{http://www.tei-c.org/ns/1.0}"


@lru_cache(maxsize=4096)
def role_of(tag: object) -> Role:
    if not isinstance(tag, str):
        return Role.ENTITY
    if tag == f"{_TEI}div":
        return Role.SECTION
    return _ROLES.get(tag.rpartition("}")[2].rpartition(":")[2], Role.INLINE)
