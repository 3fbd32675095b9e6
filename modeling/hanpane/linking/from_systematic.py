"""The identity of a systematic name, where OPSIN's reading of it is the only one."""

import re
from collections.abc import Sequence

from hanpane.documents import Identity
from hanpane.linking.keys import plain
from hanpane.linking.opsin import Parsed, parse_names
from hanpane.linking.plurals import is_plural
from hanpane.linking.repairs import repairs
from hanpane.linking.sources import Sources

_HAS_WORD = re.compile(r"[A-Za-z][a-z]{3}|[A-Z]{5}[A-Z ]*[^a-z]*(?:E|OL|AL|ID|IN|ER)\b")
# Classes, groups, adjectives, and isotopes without a place.
# OPSIN reads "methyl ketone" as acetone, and "cyclohexanecarboxylic" as the acid.
_NOT_A_COMPOUND = re.compile(
    r" (?:and|or|of|in) |[=═]|alk(?:[aey]n|yl|ox)|aryl|^poly"
    r"|^\[\d+[a-z]\]|(?:(?<!phen)(?<!pyrid)(?<!naphth)yl|oxy|ic|o)$"
    r"|^(?!di(?!fluoro|chloro)|bis)[a-z]+yl (?:ketone|ether|amide)$|(?:carbon|nitrogen|oxygen|yl hydrogen|yl sulfur)$"
    r"|^hydro(?:xy)?(?:chlor|brom)ide|(?<!yl)(?<!ic)[ -](?:alcohol|aldehyde)$|carboxylic (?:acid )?(?:di|bis)imide"
    # Without locants, OPSIN takes phenylene as ortho. "methylthiooxindole" it reads as a thione.
    r"|(?<![-iohr])phenylene|^phenylene|ylthioox|ylideneacetoacet|^thiosulf(?:oxide|one)"
    r"|^[^a-z]+[a-z]+-,|^gamma |ylthio(?:pyr|quin|phen[oy]|thi)|phosphino\)palladium|benzo(?:di)?azabor"
    r"|^[a-z]+(?:tri|tetr|di)az(?:ine|ole)$|(?<![\d']-)(?:di|tri)hydroxy(?:m?ethyl|propyl)|naphth(?:oxaz|othi|imid|ofur|opyr|oselen)"
    # Classes: a group with nothing on its other side, and fused rings that do not say where they are fused.
    r"|^[\dn]-(?:sulf[oi]nyl|carbonyl)|yl sulf[oi]nate$|^(?:bis|tris|thiol)-[a-z]+$"
    r"|(?:thieno|furo|pyrido|pyrano|imidazo|(?:pyrr|az)olo)(?:pyr|quin|anthra|indol|benz|thi|tri|imid|naph|chrom)"
)
# OPSIN takes these metals in their most usual state, but "copper iodide" is CuI, and "iron oxide" any of several.
_STATE_UNSAID = re.compile(
    r"\b(?:iron|copper|cobalt|manganese|chromium|vanadium|titanium|molybdenum|tungsten|tin|lead|mercury|gold|platinum"
    r"|iridium|rhodium|ruthenium|osmium|rhenium|cerium|europium|samarium|uranium|thallium|antimony|arsenic|niobium"
    r"|phosphorus|sulfur|selenium|tellurium|germanium|silicon|nitrogen|carbon)[ -](?!\(|mono|di|tri|tetr|pent|hex"
    r"|bis|\d)"
)
# It also reads any two names in a row as a mixture.
_ADDUCT = re.compile(
    r"hydrate|solvate|salt|complex|adduct|comp(?:oun)?d|borane|h(?:cl|br)|hydro(?:chlor|brom|iod|fluor)ide"
    r"|\(\d[/:]\d\)|(?<!yl)(?<!ylene) \S*(?:ate|ide)\)?$"
)
_SAYS_ADDUCT = re.compile(r"solvate|salt|complex|adduct|comp(?:oun)?d|etherate|\(\d[/:]\d\)")
_ESTER = re.compile(r"(?:yl[)\]]?|amino) \S+[ai]te$|ylacetate$")
_LONE_ATOM = re.compile(r"(?:^|\.)\[[A-Z][a-z]?\](?:\.|$)")
_TWO_SALTS = re.compile(r"ium \w+(?:ide|ate) \w+ium \w+(?:ide|ate)$")
# "benzyl zinc" leaves a bond open.
_OPEN_METAL = re.compile(r"^\[(?:Zn|Mg|Hg|Cd)\]|\[(?:Zn|Mg|Hg|Cd)\](?:\)|$)")
_RACEMIC = re.compile(r"^(?:cis|trans)?[ -]?(?:\(?rac(?:emic)?\b|\((?:±|\+/?-)\))|(?:RS|SR),\d+[a-z]?'?(?:RS|SR)", re.I)
_RING_MARK = re.compile(r"\(1([rs]), ?[34]\1\)")
# Given one locant twice by mistake, OPSIN saturates an aromatic ring's atom.
_SAYS_SATURATED = re.compile(r"hydro(?!x|chlor)|dien|trien|spiro|cyclo|quinon|\d[a-z]?H|oxo|\bone\b", re.IGNORECASE)
_DOUBLE_BOND = re.compile(r"[CN)\d]=[CN]")
_ROTATION = re.compile(r"\([+-]\)")


def parse_systematic(names: Sequence[str], sources: Sources) -> list[Identity | None]:
    """Each name is read as it is written, and if that fails, with its typesetting mended."""
    wanted = [name for name in names if _may_be_systematic(name)]
    as_written = parse_names(wanted, _describe_ahead)
    readings = {name: (name, parsed) for name, parsed in zip(wanted, as_written, strict=True) if parsed}
    mended = [(name, form) for name in wanted if name not in readings for form in repairs(name)]
    for (name, form), parsed in zip(mended, parse_names(form for _, form in mended), strict=True):
        if parsed and _keeps_ring_marks(name, parsed.smiles):
            readings.setdefault(name, (form, parsed))
    return [_identity(*readings[name], sources) if name in readings else None for name in names]


def _describe_ahead(parsed: Parsed) -> None:
    """RDKit's share of a name takes half as long as OPSIN's, and so costs no time on another core."""
    from hanpane.linking.molecules import describe

    describe(parsed.smiles)


def _keeps_ring_marks(name: str, smiles: str) -> bool:
    """(1r,4r) is mended to trans, which it means with all but a few substituents."""
    if not (marks := {*_RING_MARK.findall(name)}):
        return True
    from hanpane.linking.molecules import ring_marks

    return ring_marks(smiles) == marks


def _may_be_systematic(name: str) -> bool:
    return bool(_HAS_WORD.search(name)) and not (is_plural(name) or _NOT_A_COMPOUND.search(name.lower()))


def _identity(name: str, parsed: Parsed, sources: Sources) -> Identity | None:
    spelt, smiles = plain(name), parsed.smiles
    lowered = spelt.lower()
    if parsed.ambiguous or "*" in smiles or _STATE_UNSAID.search(lowered):
        return None
    if parsed.stereo_ignored and "@" not in smiles and _ROTATION.search(spelt):
        return None
    if "." in smiles:
        neutral = {piece for piece in smiles.split(".") if not _charge(piece)}
        if (
            _charge(smiles)
            or _LONE_ATOM.search(smiles)
            or _TWO_SALTS.search(lowered)
            or (len(neutral) > 1 and not _ADDUCT.search(lowered))
            or ("+" in smiles and _is_salt_and_stray(lowered, smiles, neutral))
            or _is_misread_salt(lowered, smiles, neutral - {"O"})
        ):
            return None
    # "diethyl phosphate" is the acid and "ethyl malonate" the diester, but OPSIN leaves a charge on each.
    if _charge(smiles) < 0 and _ESTER.search(lowered):
        return None
    if _OPEN_METAL.search(smiles) and "." not in smiles and not lowered.endswith(("ide", "ate")):
        return None
    if "@" in smiles and _RACEMIC.search(spelt):
        from hanpane.linking.molecules import as_racemate

        smiles = as_racemate(smiles)
    listed = sources.named(spelt)
    found = sources.with_structure(smiles, " ".join(name.split()), listed)
    if found and found.smiles and "." in found.smiles and len(set(found.smiles.split("."))) == 1:
        return None  # A name with its synonym in brackets.
    if found and found.smiles and len(_DOUBLE_BOND.findall(found.smiles)) > 1 and not _SAYS_SATURATED.search(spelt):
        from hanpane.linking.molecules import has_broken_arene

        if has_broken_arene(found.smiles):
            return None
    # A source that gives a key without a structure knows better than OPSIN which skeleton it is.
    return None if found and listed and listed.inchikey and listed.inchikey[:14] != f"{found.inchikey}"[:14] else found


def _is_salt_and_stray(name: str, smiles: str, neutral: set[str]) -> bool:
    """A neutral molecule beside a salt's ions is a solvent that follows the name, or a piece that OPSIN left over."""
    has_ions = any(map(_charge, smiles.split(".")))
    return has_ions and bool(neutral - {"O", "Cl", "Br"}) and not _SAYS_ADDUCT.search(name)


def _is_misread_salt(name: str, smiles: str, neutral: set[str]) -> bool:
    """A compound without nitrogen is no base, so "bisphenol A carbonate" is an ester."""
    if not neutral or not name.endswith(("ate", "ite")) or name.endswith(("hydrate", "solvate")):
        return False
    return not re.search(r"N(?!a)|(?<![A-Z])n", smiles)


def _charge(smiles: str) -> int:
    return sum(int(sign + (size or "1")) for sign, size in re.findall(r"([+-])(\d?)\]", smiles))
