"""What kind of text a document is: a procedure, a trial, a patent's generic claim."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

from hanpane.documents import Document, Identity, Mention
from hanpane.linking.elements import ELEMENTS

_BENCH_WORDS = re.compile(
    r"mmol\b(?!/| ?[lL]\b)|equiv\b|\beq\b|stirr|reflux|in vacuo|under reduced|anhydrous|chromatograph|eluent"
    r"|elut(?:ed|ing)"
    r"|dropwise|filtrate|evaporated|reaction mixture|\byield|NMR|solvent|cataly[sz]t|was dissolved|washed with"
    r"|dried over"
    r"|was added|were added|treated with|solution of"
)
_VARIABLE = r"(?:R[\w'′″]{0,4}|[A-Z]\d{1,2}[a-z]?|[AEGJLMQTWXYZ]['′]?|Ar\d?|Het\d?|Cy\d?|Hal)(?:</?\w+>)*"
_VERB = (
    r"(?:(?:each|independently|together|both),? )*(?:is|are|represents?|denotes?|means|stands? for|(?:may|can) be|=)"
)
_VARIABLES = re.compile(
    rf"(?=[A-Z])(?:(?<=^)|(?<=[,;:.(] )|(?<=[\n(])|(?<=and )|(?<=[Ee]ach )|(?<=wherein )|(?<=where )"
    rf"|(?<=which )|(?<=ring )|(?<=when )|(?<=of )|(?<=with ))"
    rf"({_VARIABLE}(?:(?:,|,? and|,? or| to) {_VARIABLE}){{0,12}}) ?{_VERB}(?!\w| ?[-−]?\d[\d.]*(?![\d,-]))"
)
_OPTIONS = re.compile(
    r"optionally substituted|(?:substituent|hetero ?atom|group|radical)s?,? (?:such as|(?:\w+ly )?selected|chosen"
    r"|includ)"
    r"|\b(?:halogen|halo|(?:hetero)?aryl|heterocycl\w+)(?: atoms?| groups?| rings?)?[\"”]? "
    r"(?:is|are|includes?|means|refers|denotes)\b"
)
# Words without which the patterns above need not be tried.
_VARIABLE_HINTS = (
    "wherein",
    "represent",
    "denote",
    "alkyl",
    "independently",
    " is selected",
    "R =",
    "R is",
    "R1 ",
    "R2 ",
    "X =",
)
_OPTION_HINTS = ("ally substituted", "substituent", "heteroatom", "hetero atom", "halogen", "aryl ", "heterocycl")
_ATOM_HINTS = (
    *(
        " atom",
        "heteroatom",
        "bond",
        " ring ",
        " rings",
        "substitue",
        "substituted",
        " element ",
        " elements",
        "alkyl",
    ),
    *("doped", "dopant", "doping", "lattice", "ligand", "functional group", "represents", "denotes", "halogen"),
    *("by weight", "electronegativ", "orbital", "chemical shift", "xps"),
)
_SEQUENCE_HINTS = (
    *("amino acid sequence", "amino acid residue", "amino acid subst", "amino acid position"),
    *(
        "seq id",
        " residues",
        "side chain",
        "conservative",
        "n-termin",
        "c-termin",
        "n termin",
        "c termin",
        "cdr1",
        "cdr3",
    ),
)
_POSITION = re.compile(r"amino acid \S{1,3} is ")
_CLAUSE_MARK = re.compile(r"[()]|\.(?:\s|\Z)|\t|(?<![:,])(?<! or)(?<! and)\n(?![a-z(])")
_LONGEST_CLAUSE = 1500


def is_at_the_bench(text: str, position: int) -> bool:
    """Whether the text near a place describes making or purifying a compound."""
    return len(set(_BENCH_WORDS.findall(text, max(0, position - 400), position + 400))) > 1


def _clause_end(text: str, start: int) -> int:
    """A list of values ends with its sentence, cell or paragraph, or with the bracket that it stands in."""
    depth = 0
    for mark in _CLAUSE_MARK.finditer(text, start, start + _LONGEST_CLAUSE):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0 or mark[0] not in "()":
            return mark.start()
    return start + _LONGEST_CLAUSE


class Setting:
    """Each fact is worked out when a mention first needs it."""

    def __init__(self, document: Document, lookup: Callable[[str], Identity | None]) -> None:
        self.document, self.text, self.lookup = document, document.text, lookup

    @cached_property
    def lowered(self) -> str:
        return self.text.lower()

    @cached_property
    def has_spectra(self) -> bool:
        return bool(re.search(r"NMR|MHz|IR\b|cm ?[-−–⁻] ?[1¹]", self.text))

    @cached_property
    def is_trial(self) -> bool:
        return bool(re.search(r"patients|placebo|\b(?:rats|mice|animals|subjects)\b|control group", self.text))

    @cached_property
    def is_clinical(self) -> bool:
        return bool(re.search(r"\b(?:patients?|placebo|dietary|intake|women|children)\b", self.lowered))

    @cached_property
    def is_about_the_body(self) -> bool:
        signs = r"drink|drank|consum|abuse|blood|liver|dependen|addict|administ|tobacco|smok|beverage|wine|beer|ethanol"
        return self.is_clinical or self.is_trial or bool(re.search(signs, self.lowered))

    @cached_property
    def is_about_atoms(self) -> bool:
        return any(map(self.lowered.__contains__, _ATOM_HINTS))

    @cached_property
    def is_about_sequences(self) -> bool:
        return any(map(self.lowered.__contains__, _SEQUENCE_HINTS)) or bool(_POSITION.search(self.lowered))

    @cached_property
    def bare_names(self) -> set[str]:
        """The names that stand somewhere without an article."""
        articles = "he ", " a ", " an ", "above ", "resulting ", "crude "
        return {m.text for m in self.document.mentions if not self.text.endswith(articles, 0, m.start)}

    @cached_property
    def symbols(self) -> set[str]:
        return {mention.text for mention in self.document.mentions if mention.text in ELEMENTS}

    @cached_property
    def _markush(self) -> tuple[set[str], list[int], list[int]]:
        """The variables of generic structures, and where the lists of their values start and end."""
        has = self.text.__contains__
        clauses = list(_VARIABLES.finditer(self.text)) if any(map(has, _VARIABLE_HINTS)) else []
        options = _OPTIONS.finditer(self.text) if clauses or any(map(has, _OPTION_HINTS)) else ()
        starts = sorted(clause.end() for clause in (*clauses, *options))
        ends = [_clause_end(self.text, start) for start in starts]
        return {name for clause in clauses for name in re.findall(r"\w+", clause[1])}, starts, ends

    def is_markush(self, mention: Mention) -> bool:
        variables, starts, ends = self._markush
        clause = bisect_right(starts, mention.start) - 1
        return mention.text in variables or (clause >= 0 and mention.start < ends[clause])
