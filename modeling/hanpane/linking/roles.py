"""What a name does in its sentence. The same word can be a molecule, a part of one, or a mere symbol."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

from hanpane.documents import Identity, Mention
from hanpane.linking.elements import ELEMENT_NAMES, ELEMENTS, NON_METALS
from hanpane.linking.fragments import DASH, is_fragment
from hanpane.linking.settings import Setting, is_at_the_bench


class Role(Enum):
    MOLECULE = auto()
    # A piece or a relative of the molecule is meant, as in "tyrosine residues", so only its heading holds.
    PART = auto()
    NONE = auto()


def role_of(mention: Mention, identity: Identity, setting: Setting) -> Role:
    for rule in _rules_for(mention.text, identity):
        if role := rule(mention, identity, setting):
            return role
    return Role.MOLECULE


def _before(pattern: re.Pattern[str], mention: Mention, setting: Setting, reach: int = 24) -> bool:
    return bool(pattern.search(setting.text, max(0, mention.start - reach), mention.start))


def _fragment(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    return Role.NONE if is_fragment(setting.text, mention.start, mention.end) else None


_CODE = re.compile(r"[A-Z]{1,4}[ -]?\d[\d-]+[A-Za-z]?")
_NUMBER_OF_SOMETHING = re.compile(
    r"(?:\bcat(?:alog(?:ue)?)?\b|\blot\b|\bclone\b|\baccession\b|\bmodel\b|\bpatents?\b|\b(?:no|nos|number)\b\.?:?"
    r"|#)[\s.:#]*\Z"
    r"|\b(?:grants?|awards?|contracts?|fellowship|funded|supported)\b(?:[^.]|\.(?! [A-Z][a-z]))*\Z"
    r"|(?:Sigma|Aldrich|Abcam)\W+\Z",
    re.IGNORECASE,
)
_BOUGHT_FROM = re.compile(
    r"(?:purchased|bought|obtained|ordered|acquired|available) from \Z|(?:supplied|provided) by \Z"
)
_COMPANY = re.compile(r",? (?:Inc|Ltd|Co\.|Corp|GmbH|LLC|Chemicals?\b|Scientific|Pharma)")


def _number_or_supplier(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    name = mention.text
    if _CODE.fullmatch(name):
        return Role.NONE if _before(_NUMBER_OF_SOMETHING, mention, setting, 200) else None
    is_company = (
        name.istitle()
        and len(name) > 3
        and (_before(_BOUGHT_FROM, mention, setting) or _COMPANY.match(setting.text, mention.end))
    )
    return Role.NONE if is_company else None


_GROUP_NAME = re.compile(
    r"(?:[a-z]{2}(?:yl|oxy|[dlmnrz]o)|oxo|azo|thio|ylidene|^methylene|^phenylene|^hydrate|^hydro(?:chlor|brom)ide)\Z",
    re.I,
)
_LISTED_GROUP_BEFORE = re.compile(r"[a-z]{2}(?:yl|oxy|halo|halogen|cyano|nitro|amino),? (?:or |and )?\Z")
_LISTED_GROUP_AFTER = re.compile(
    r"(?:,|,? or|,? and) \S*(?:[a-z]{2}(?:yl|oxy)|halo|cyano|nitro)(?:[,;.]| or | and | group)"
)
_MEASURED = re.compile(r" \([\d.]+ ?(?:m?g|[mµμ]?[lL]|m?mol)\b")
_ATOM = re.compile(r"([A-Z][a-z]?)(\d*)")


def _is_small(identity: Identity, most: int) -> bool:
    return _heavy_atoms(identity.formula or "") <= most


@lru_cache(4096)
def _heavy_atoms(formula: str) -> int:
    return sum(int(count or 1) for symbol, count in _ATOM.findall(formula) if symbol != "H")


def _is_ion(identity: Identity) -> bool:
    return "+" in (identity.formula or "") or "-" in (identity.formula or "")


def _group(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    if not identity.smiles:
        is_right = identity.name.endswith("group") or (identity.mesh and not identity.name.endswith("Radical"))
    else:  # Biphenyl and fentanyl are molecules.
        is_right = not (_is_small(identity, 4) or _RADICAL.search(identity.smiles) or _is_ion(identity))
    return None if is_right or (identity.mesh and setting.text.startswith(" radical", mention.end)) else Role.NONE


def _substituent(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """In "R1 is hydrogen" and "methyl, NO2 or cyano", a small molecule's name stands for a group."""
    is_listed = _is_small(identity, 3) and (
        _LISTED_GROUP_AFTER.match(setting.text, mention.end) or _before(_LISTED_GROUP_BEFORE, mention, setting, 16)
    )
    is_group = is_listed or setting.is_markush(mention)
    return Role.NONE if is_group and not _MEASURED.match(setting.text, mention.end) else None


_RADICAL = re.compile(r"\[[CcNOS]H?\d?\]")
_NUCLEUS = re.compile(r"[(\[]?[\d¹²³⁰-⁹]+[)\]]? ?[A-Z][a-z]?")
# Symbols that are also groups, words, units or letters.
_WORDS = frozenset(("As", "In", "At", "He", "No", "Be", "Am"))
_HOMOGRAPHS = _WORDS | {"Ar", "Ac", "Pr", "Ra", "Np", "Tm", "Th", "Pa", "Cm"}
_OPENS_SENTENCE = re.compile(r"(?:\A|\n|[.!?:\]] )\Z")
# An author, a company, or "Co-administered".
_NO_ELEMENT_AFTER = re.compile(
    rf"(?: and [A-Z][a-z]+)?,? et al|, [A-Z]\.|(?<=Co)(?:\.,? Ltd|{DASH}(?!dop|based|contain|rich|free|load"
    r"|cataly|modif|support|substit|exchang|coat|binding|bound|induced|exposed)[a-z])"
)
_NOT_AN_ELEMENT_AFTER = re.compile(rf"(?:{DASH}|[=═≡—−])(?:\d|[CHNOSPFX](?![a-z])|Cl|Br)|[=═≡]")
_NOT_AN_ELEMENT_BEFORE = re.compile(rf"(?:\bmm ?|(?<![A-Za-z])[CHNOSP](?:{DASH}|[=═≡—−])|[—═=]|\s{DASH})\Z")
_VERB_AFTER = re.compile(r" (?!(?:and|or|in|was|were|is|are|at|from|to|by|on|with)\b)[a-z]")
_NUMBER_BEFORE = re.compile(r"[\d°º]\s?\Z")
_AS_MATERIAL = re.compile(
    r"[ -](?:dop(?:ed|ing|ants?)|rich|contents?|concentrations?|atmosphere|gas|flow|plasma|ions?|isotopes?|levels?"
    r"|uptake|deficien|excretion|fertili[sz])"
)
_UNDER = re.compile(
    r"(?:under|purged with|flushed with|degassed with|atmosphere of|stream of|serum|plasma|urinary) (?:an? |dry )?\Z"
)


def _symbol(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    name, text = mention.text, setting.text
    if name not in ELEMENTS:
        return Role.NONE if setting.has_spectra else None
    if _NOT_AN_ELEMENT_AFTER.match(text, mention.end) or _before(_NOT_AN_ELEMENT_BEFORE, mention, setting, 6):
        return Role.NONE
    if _NO_ELEMENT_AFTER.match(text, mention.end):
        return Role.NONE
    if _AS_MATERIAL.match(text, mention.end) or _before(_UNDER, mention, setting):
        return None
    if name in _WORDS and text.startswith(" ", mention.end) and _before(_OPENS_SENTENCE, mention, setting, 2):
        return Role.NONE
    if (len(name) > 1 and name not in _HOMOGRAPHS) or identity.evidence == "definition":
        return None
    if len(name) == 1 and (
        _before(_NUMBER_BEFORE, mention, setting, 2) or re.match(DASH, text[mention.end : mention.end + 1])
    ):
        return Role.NONE
    if name in ("H", "C", "Ar", "Ac", "Pr") and setting.has_spectra:
        return Role.NONE
    has_company = any(len(other) > 1 and other not in _HOMOGRAPHS | NON_METALS for other in setting.symbols)
    has_company = has_company and not (name in _WORDS and _VERB_AFTER.match(text, mention.end))
    return None if has_company or (name not in "HCNO" and ELEMENTS[name] in setting.lowered) else Role.NONE


_ALSO_GROUPS = frozenset(("CO", "CO2", "NO", "NO2", "SO", "SO2", "SO3", "CS", "Cl", "Br", "NH3", "O2", "N2", "H2"))
_BOND_BEFORE = re.compile(rf"(?:(?<![a-z]{{2}}){DASH}|[—═=])\Z")
_BOND_AFTER = re.compile(rf"{DASH}(?![a-z]{{3}}| ?\()|[—═=]")
_ADDUCT = re.compile(r"\bM ?[+−–-] ?\d?\Z")
_ASSIGNED = re.compile(r"\d ?H[,;][^()]{0,40}\Z|\d{3}(?:\.\d+)? ?(?:cm\S* ?1 ?)?\((?:\w{1,2}, )?\Z|[δν] ?\(\Z")


def _bonded(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A formula in "4-NO2", in "1680 (CO)" or in "[M − CO2]" is a part of a molecule."""
    name = mention.text
    if (
        len(name) < 8
        and "M" in setting.text[max(0, mention.start - 5) : mention.start]
        and _before(_ADDUCT, mention, setting)
    ):
        return Role.NONE
    if name not in _ALSO_GROUPS and not (identity.evidence == "formula" and (identity.smiles or name[1].isalpha())):
        return None
    if name in _ALSO_GROUPS and (
        _before(_BOND_BEFORE, mention, setting, 3) or _BOND_AFTER.match(setting.text, mention.end)
    ):
        return Role.NONE
    return Role.NONE if setting.has_spectra and _before(_ASSIGNED, mention, setting, 48) else None


# IUPAC's functional classes, some of which are also the name of a simplest member.
_CLASS = re.compile(
    r"(?:acid|acyl) (?:chloride|halide|anhydride)|(?:boronic|sulf[oi]nic|phosph[oi]nic|hydroxamic|carbamic) acid"
    r"|(?:di|tri)?(?:amine|amide|imine|imide|ester|ketone|aldehyde|nitrile|thiol|oxime|acetal|anhydride|ol|ene)"
    r"|sulf(?:one|oxide|onamide|onate)|enamine|carbodiimide|siloxane|silanol|phosph(?:onate|oramidite|orothioate|onium)"
    r"|carbamate|hydrazone|hydrazide|amidine|epoxide|lactone|lactam|isocyanate|(?:hydro)?peroxide|oxide|cyanine"
    r"|\w+yl ester|\w+ic alcohol|(?:sulf[oie]nyl|carbamoyl) (?:chloride|fluoride)|(?:di|tri|tetra)sulfide"
    r"|(?:meth)?acrylate",
    re.IGNORECASE,
)
_CLASS_ADJECTIVES = tuple(
    word + gap
    for word in re.findall(
        r"\w+",
        "corresponding substituted protected functionalized functionalised primary secondary tertiary chiral aromatic"
        " aliphatic allylic benzylic polyhydric alkyl aryl",
    )
    for gap in " -"
)
_DETERMINER = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]his|said|crude|resulting|desired|lower|higher) \Z")
_ENDS_PHRASE = re.compile(r"[,.;)]| (?:[(\d]|(?:was|is|were|to|in|with|of|and|or|as|having|which|such|from)\b)")
_INDEFINITE = re.compile(r"\b[Aa]n? \Z")
_NUMBER_AFTER = re.compile(r" [1-9]\d?(?:\.?\Z|[.,] [A-Za-z]| (?:was|is|as|in \d+ ?%|with)\b)")
_LABEL_AFTER = re.compile(r" \d{1,3}(?:[a-f]\b|(?= \([\d.]+ ?m?g\b))")
_PART_AFTER = re.compile(
    r"[ -](?:rings?|moiet(?:y|ies)|groups?|residues?|atoms?|units?|side[ -]chains?|substituents?|linkages?|linkers?"
    r"|bonds?|cores?|scaffolds?|skeletons?|backbones?|motifs?|derivatives?|analog(?:ue)?s?|dyes|(?:co)?polymers?"
    r"|resins?|salts?|esters|functionalit(?:y|ies)|compounds|conjugates|gl[uy]cosides"
    r"|zipper|tag(?:s|ged)?|[Ll]akes?)\b"
    # An enzyme's name, a polymer's monomers, or a residue's number.
    r"|(?:-\w+)?[ -](?:\d-|[NOS]-)?\w{2,}(?<!cre)(?<!rele)(?<!dise)(?<!ph)(?<!ple)(?<!b)ases?\b"
    r"|(?:[-/]\w+(?: \w+ate)?){1,8} (?:(?:co|ter)?polymer|rubber|resin)s?\b|(?<=\b[A-Z][a-z]{2})(?:\d|\(\d| receptor)"
)
# These elements are molecules by themselves, and carbon is a solid, but their atoms are meant.
_AS_ATOMS = re.compile(
    r"[ -](?:containing|doped|doping|rich|based|bond(?:ing|ed)|chains?|vacanc\w+|species|isotopes?"
    r"|cent(?:er|r)ed|lone|donors?|acceptors?|heterocycles?)\b"
)
_ATOM_BEFORE = re.compile(
    r"(?:\b(?:one|two|three|four|five|six|more|each|every|total|organic|ring|urea|ammonia|ammonium|nitrate|ether|ester)"
    r"|yl|ami[dn][eo]|idine|azole) \Z",
    re.IGNORECASE,
)
_AS_ION = re.compile(r"(?:(?:,|,? and|,? or) [A-Za-z]+){0,8}[ -](?:cat|an)?ions?\b")
# The noun that ends a list holds for all of it: "pyridine and quinoline rings".
_SHARED_PART = re.compile(
    r"(?:, [\w-]+){0,8},? (?:and|or) (?!its|their|other|the|related)[\w-]+"
    r" (?:rings|moieties|residues|atoms?|units|derivatives|analog(?:ue)?s|substituents)\b"
)
_LINKING_GROUP_AFTER = re.compile(r" (?:group|linker|unit|bridge|moiet|chain|spacer)")
_NOT_ATOMIC = frozenset(("hydrogen", "nitrogen", "oxygen", "fluorine", "chlorine", "bromine", "iodine", "carbon"))
_SHARED_ANION = re.compile(
    rf"(?:(?:,|,? and|,? or|/) ?(?:{'|'.join(ELEMENT_NAMES)}|ammonium)){{1,8}} (?:\w+(?:ide|[ai]te)|salt)s?\b"
)


def _is_called_a_class(mention: Mention, setting: Setting) -> bool:
    return setting.text.endswith(_CLASS_ADJECTIVES, 0, mention.start)


def _is_class(name: str, identity: Identity) -> bool:
    # An anion that no list has, such as "thiocarboxylate", is a class of esters or salts.
    return bool(_CLASS.fullmatch(name)) or (identity.evidence == "parsed" and name.isalpha() and _is_ion(identity))


def _class(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    return Role.NONE


def _alcohol_or_ether(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """Each is a class, and the everyday name of one member."""
    is_one_of_many = _before(_DETERMINER, mention, setting) and _ENDS_PHRASE.match(setting.text, mention.end)
    is_chemists = mention.text.lower() == "alcohol" and (
        is_at_the_bench(setting.text, mention.start) or "ketone" in setting.lowered
    )
    return Role.NONE if is_one_of_many or is_chemists or _is_called_a_class(mention, setting) else None


def _part(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    name, text = mention.text, setting.text
    if _PART_AFTER.match(text, mention.end):
        # "the morphine group" of a trial took morphine.
        is_arm = text.startswith("group", mention.end + 1) and identity.mesh and setting.is_trial
        return (
            None if is_arm or (text.startswith("salt", mention.end + 1) and "." in f"{identity.smiles}") else Role.PART
        )
    if _SHARED_PART.match(text, mention.end) or (name.lower() in ELEMENT_NAMES and _is_combined(mention, setting)):
        return Role.PART
    is_parent = name.isalpha() and name[1:].islower() and _is_small(identity, 14)
    if not is_parent:
        return None
    is_relative = _LABEL_AFTER.match(text, mention.end) or _is_called_a_class(mention, setting)
    return Role.PART if is_relative or _is_one_of_its_class(mention, setting) else None


def _is_combined(mention: Mention, setting: Setting) -> bool:
    """Whether an element's name stands for its ion, or its atoms in some compound."""
    text = setting.text
    if _SHARED_ANION.match(text, mention.end) or _AS_ION.match(text, mention.end):
        return True
    is_atom = _AS_ATOMS.match(text, mention.end) or _before(_ATOM_BEFORE, mention, setting, 12)
    return mention.text.lower() in _NOT_ATOMIC and bool(is_atom)


def _linking_group(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """An ethylene group is no part of ethylene."""
    return Role.NONE if _LINKING_GROUP_AFTER.match(setting.text, mention.end) else None


def _is_one_of_its_class(mention: Mention, setting: Setting) -> bool:
    """Chemists call any phenol "a phenol", and the one in hand "the phenol" or "phenol 3"."""
    text = setting.text
    is_numbered = _NUMBER_AFTER.match(text, mention.end)
    if not (is_numbered or (_ENDS_PHRASE.match(text, mention.end) and _before(_DETERMINER, mention, setting, 12))):
        return False
    plural = setting.lookup(mention.text.lower() + "s")
    if not plural or plural.evidence != "name" or plural.is_specific or _IS_SOLVENT.match(text, mention.end):
        return False
    is_indefinite = _before(_INDEFINITE, mention, setting, 4)
    return is_indefinite or not (setting.is_trial or (mention.text in setting.bare_names and not is_numbered))


_IS_SOLVENT = re.compile(r" (?:is|was) (?:then )?(?:evaporated|removed|distilled|eliminated)| \([\d.]+ ?m[lL]")
_NUMBERED = re.compile(r"\b(?:stage|level|grade|time|phage|bacteriophage|vertebra|Figure|Fig\.|Table)s? \Z", re.I)
_NO_COMPOUND_AFTER = re.compile(r" (?:DNA|RNA|ligase|polynucleotide|phage|lysozyme|vertebra|weighted|tumou?rs?)")


def _other_sense(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A text that defines T4 as thyroxine may still speak of stage T4."""
    is_other = _before(_NUMBERED, mention, setting) or _NO_COMPOUND_AFTER.match(setting.text, mention.end)
    return Role.NONE if is_other else None


# The solvents whose initials are also a drug's, a vitamin's or a disease's, and formulas that are clinical measures.
_OTHERWISE_IN_MEDICINE = re.compile(r"DMF|THF|TFA|DCM|ACN|NMP|TEA|DME|DCE|V ?O ?2|HF")


def _in_medicine(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    is_other = setting.is_clinical and not is_at_the_bench(setting.text, mention.start)
    return Role.NONE if is_other and identity.name.lower() not in setting.lowered else None


def _stuck_to_number(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """The symbol in a label such as "2Br", or in an alloy's name."""
    return Role.PART if setting.text[mention.start - 1 : mention.start].isdigit() else None


@lru_cache(16_384)
def _rules_for(name: str, identity: Identity) -> list[Callable[[Mention, Identity, Setting], Role | None]]:
    """The rules that could apply to a name, in order."""
    is_word = " " not in name
    rules = (
        (_fragment, True),
        (_number_or_supplier, name[0].isupper()),
        (_group, is_word and _GROUP_NAME.search(name, max(0, len(name) - 14))),
        (_substituent, is_word and identity.is_specific and _is_small(identity, 10 if name.isalpha() else 7)),
        (_symbol, name in ELEMENTS or _NUCLEUS.fullmatch(name)),
        (_bonded, name in _ALSO_GROUPS or name in ELEMENTS or name.endswith("+") or identity.evidence == "formula"),
        (_linking_group, name.endswith("ylene") and identity.smiles),
        (_stuck_to_number, name in ELEMENTS),
        (_other_sense, identity.evidence == "definition" and len(name) == 2 and name[1].isdigit()),
        (_in_medicine, identity.evidence != "definition" and _OTHERWISE_IN_MEDICINE.fullmatch(name)),
        (_class, identity.smiles and _is_class(name, identity)),
        (_alcohol_or_ether, name.lower() in ("alcohol", "ether")),
        (_part, identity.smiles and len(name) <= 30),
    )
    return [rule for rule, applies in rules if applies]
