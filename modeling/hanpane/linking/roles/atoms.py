"""Elements that stand for their ions, or for their atoms in some compound."""

import re

from hanpane.documents import Identity, Mention
from hanpane.linking.elements import ELEMENT_NAMES, ELEMENTS, NON_METALS, read_cation
from hanpane.linking.keys import respelt
from hanpane.linking.roles.rule import Role, Rules, follows
from hanpane.linking.settings import Setting

# By themselves these are molecules, which their atoms in a compound are not.
_DIATOMIC = frozenset(("hydrogen", "nitrogen", "oxygen", "fluorine", "chlorine", "bromine", "iodine"))
_IN_ORGANICS = _DIATOMIC | {"carbon", "sulfur", "phosphorus", "boron", "selenium"}
_METALS = [name for symbol, name in ELEMENTS.items() if symbol not in NON_METALS]
_SHARED_ANION = re.compile(
    rf"(?:(?:,|,? and|,? or|/) ?(?:{'|'.join(_METALS)}|ammonium)){{1,8}} (?:\w+(?:ide|[ai]te)|salt)s?\b"
)
_AS_ION = re.compile(r"(?:(?:,|,? and|,? or) [A-Za-z]+){0,8}[ -](?:cat|an)?ions?\b", re.IGNORECASE)
_IN_COMPOUND = re.compile(
    r"[ -](?:metal )?(?:complex(?:es)?|cent(?:er|re)s?|sites?|species|nodes?|adducts?|containing|bearing|bridge[ds]?"
    r"|bound|linked|paddle\w*|(?:\w+ )?compounds)\b",
    re.IGNORECASE,
)
_LIGAND_AFTER = re.compile(r"[-–](?:\d|[A-Z][a-z]?\b|hydr|(?:su)?perox|oxo|alkyl|aryl)| Schiff")
_OF_COMPOUND = re.compile(
    r"\b(?:salts?|oxides?|complex(?:es)?|compounds?|ions?) of (?:\w+(?:, |,? and |,? or )){0,8}\Z"
)
_AS_ATOMS = re.compile(
    r"[ -](?:doped|doping|rich|based|bond(?:ing|ed)|chains?|vacanc\w+|isotopes?|cent(?:er|r)ed|lone|donors?|acceptors?"
    r"|heterocycles?|(?:and \w+ )?NMR|functional|radicals?|nucleophiles?|electrophiles?|environments?|peaks?|signals?"
    r"|values?|numbers?|footprints?|capture|economy|chemistry|emissions?|nucle(?:us|i)"
    r"|of (?:the|an?|(?-i:[A-Z]\w*\d\w*)))\b",
    re.IGNORECASE,
)
_ATOM_BEFORE = re.compile(
    r"(?:\b(?:one|two|three|four|five|six|more|each|every|total|organic|ring|urea|ammonia|ammonium|nitrate|ether|ester"
    r"|asymmetric|chiral|terminal|central|quaternary|tertiary|adjacent|additional|framework|lattice|sp[23²³]?)"
    r"|yl|ami[dn][eo]|idine|azole|oxide) \Z",
    re.IGNORECASE,
)
# The element itself: it is a gas or a solid, is measured out, or is made or used up.
_SUBSTANCE_AFTER = re.compile(
    r"(?:(?:,| and| or|/) ?\w+)?[ -](?:gas|atmos|flow|stream|pressure|balloon|blanket|purg|inlet|filled|bubbl|plasma"
    r"|vapou?r|evol|produc|generat|reduc|consum|demand|permea|stor|fuel|saturat|sorption|adsorption|absorption|water"
    r"|solution|powder|black|nano|fib|cloth|paper|paste|support|electrode|film|grid|layer|coat|particle|material)"
    r"| \([\d.]+ ?[a-zA-Zµμ%]| (?:was|is) (?:then )?(?:added|introduced|bubbled|passed|fed)",
    re.IGNORECASE,
)
_SUBSTANCE_BEFORE = re.compile(
    r"\b(?:under|liquid|gaseous|molecular|elemental|dissolved|singlet|dry|pure|activated|amorphous|porous|glassy|black"
    r"|red|white|on|(?:purg|flush|fill|treat|degass|sparg|saturat|charg|mix|react|quench|pressuri[sz])\w+ with"
    r"|(?:atm|atmospheres?|bar|psi|stream|flow|balloon|pressure|exclusion|absence|m?g|m?[lL]|m?mol|min) of"
    r"|gas(?:s?es)?,? (?:such as|like|e\.g\.,?)|added) (?:an? )?\Z",
    re.IGNORECASE,
)


def _combined(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    text, end = setting.text, mention.end
    is_combined = _SHARED_ANION.match(text, end) or _AS_ION.match(text, end) or _IN_COMPOUND.match(text, end)
    return Role.PART if is_combined or follows(_OF_COMPOUND, mention, setting, 80) else None


def _in_complex(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """An oxidation state does not make a free ion."""
    is_bound = _IN_COMPOUND.match(setting.text, mention.end) or _LIGAND_AFTER.match(setting.text, mention.end)
    return Role.PART if is_bound else None


def _atom(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """Where a text speaks of atoms, it takes a sign that the element itself is meant."""
    if _AS_ATOMS.match(setting.text, mention.end) or follows(_ATOM_BEFORE, mention, setting, 12):
        return Role.PART
    if _SUBSTANCE_AFTER.match(setting.text, mention.end) or follows(_SUBSTANCE_BEFORE, mention, setting, 32):
        return None
    return Role.PART if setting.is_about_atoms else None


def rules_for(name: str, identity: Identity) -> Rules:
    if not identity.smiles or len(name) > 20:
        return []
    word = respelt(name).replace("phosphorous", "phosphorus")
    return [
        (_combined, word in ELEMENT_NAMES or (name in ELEMENTS and identity.name.lower().startswith(ELEMENTS[name]))),
        (_in_complex, "I" in name and read_cation(name)),
        (_atom, word in _IN_ORGANICS),
    ]
