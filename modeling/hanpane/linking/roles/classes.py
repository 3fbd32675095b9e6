"""Names that stand for a class, or for a part or relative of their molecule."""

import re

from hanpane.documents import Identity, Mention
from hanpane.linking.elements import ELEMENT_NAMES
from hanpane.linking.roles.rule import Role, Rules, follows, is_ion, is_small
from hanpane.linking.settings import Setting, is_at_the_bench

# IUPAC's functional classes, some of which are also the name of a simplest member.
_CLASS = re.compile(
    r"(?:acid|acyl) (?:chloride|halide|anhydride)|(?:boronic|sulf[oi]nic|phosph[oi]nic|hydroxamic|carbamic) acid"
    r"|(?:di|tri)?(?:amine|amide|imine|imide|ester|ketone|aldehyde|nitrile|thiol|oxime|acetal|anhydride|ol|ene)"
    r"|sulf(?:one|oxide|onamide|onate)|enamine|carbodiimide|siloxane|silanol|phosph(?:onate|oramidite|orothioate|onium)"
    r"|carbamate|hydrazone|hydrazide|amidine|epoxide|lactone|lactam|isocyanate|(?:hydro)?peroxide|oxide|cyanine"
    r"|\w+yl ester|\w+ic alcohol|(?:sulf[oie]nyl|(?:thio)?carbamoyl) (?:chloride|fluoride)"
    r"|(?:di|tri|tetra)sulfide|(?:meth)?acrylate|di(?:acid|phenol)|quinone|\w+ ethoxylate"
    r"|phosphor(?:odithioate|amidate)|(?:ars|sul[fp]h?|ox|iod|diaz)onium|(?:di)?methyl acetal",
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
_DETERMINER = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Tt]his|said|above|crude|resulting|desired|lower|higher) \Z")
_ENDS_PHRASE = re.compile(r"[,.;)]| (?:[(\d]|(?:was|is|were|to|in|with|of|and|or|as|having|which|such|from)\b)")
_INDEFINITE = re.compile(r"\b[Aa]n? \Z")
_NUMBER_AFTER = re.compile(r" [1-9]\d?(?:\.?\Z|[.,] [A-Za-z]| (?:was|is|as|in \d+ ?%|with)\b)")
_OTHER_ALCOHOL = re.compile(r" (?:derivative|moiet|preps?\b|swab|wipe|pads?\b|functional)")
_KIND_AFTER = re.compile(
    r" (?:antioxidant|compound|component|monomer|ligand|catalyst|surfactant|dye|product|type|coupling agent)\b"
)
_OF_A_FORMULA = re.compile(
    r" (?:of|having|represented by) (?:the )?(?:general |following )?formula \(?[\dIVX]| Compound \w"
)
_BASED_AFTER = re.compile(r"-(?:based|containing|type|like|fused|substituted|functionali[sz]ed)\b")
_MODIFIED = ("tritiated ", "labelled ", "labeled ", "polymer supported ", "polymer-supported ", "polymer-bound ")
_SERIES_AFTER = re.compile(r" \(?(\d{1,3})[a-z][-–]\1?[a-z]\b")
_LABEL_AFTER = re.compile(r" \d{1,3}(?:[a-f]\b|(?= \([\d.]+ ?m?g\b))")
_PART_AFTER = re.compile(
    r"[ -](?i:rings?|moiet(?:y|ies)|groups?|residues?|atoms?|units?|side[ -]chains?|substituents?|linkages?|linkers?"
    r"|bonds?|cores?|scaffolds?|skeletons?|backbones?|motifs?|derivatives?|analog(?:ue)?s?|dyes|(?:co)?polymers?"
    r"|resins?|salts?|esters|functionalit(?:y|ies)|compounds|(?-i:compound(?! ?\(?[\dIVX]))|mustards?|conjugates"
    r"|gl[uy]cosides|portions?|fragments?|frameworks?|pharmacophores?|alkaloids|family"
    r"|homopolymers?|(?:di|tri|tetra|penta|oligo)mers?|novola[ck]s?|metabolites?|nucleo[st]ides?|(?<=rine )bases?"
    r"|zipper|tag(?:s|ged)?|[Ll]akes?|functional groups?|internucleo[st]ide|(?<=ylene )(?:oxide )?radicals?"
    r"|(?<=ylene oxide )radicals?)\b"
    r"|\)[nₙ]\b|-(?:label+ed|conjugated|tagged)\b"
    # An enzyme's name, a polymer's monomers, or a residue's number.
    r"|(?:-\w+| amino)?[ -](?:\d-|[NOS]-)?\w{2,}(?<!cre)(?<!rele)(?<!dise)(?<!ph)(?<!ple)(?<!b)ases?\b"
    r"|(?:[-/]\w+(?: \w+ate)?){0,8} (?:(?:\w*block|random|graft) )?"
    r"(?:(?:co|ter)?polymer|rubber|resin)s?\b|(?<=\b[A-Z][a-z]{2})(?:\d|\(\d| \d{2,4}\b(?! ?[%mµμng]|\.\d)| receptor)"
)
# The noun that ends a list holds for all of it: "pyridine and quinoline rings".
_SHARED_PART = re.compile(
    r"(?:, [\w-]+){0,8},? (?:and|or) (?!its|their|other|the|related)[\w-]+"
    r" (?:rings|moieties|residues|atoms?|units|derivatives|analog(?:ue)?s|substituents|nucleo[st]ides?|structures)\b"
    r"|(?<=ene)(?:, \w+ene){0,8},? (?:and|or) \w+ylene (?:glycol|oxide|carbonate)"
)
_AMINO_ACID = re.compile(
    r"(?i:glycine|alanine|valine|(?:iso)?leucine|proline|phenylalanine|tryptophane?|methionine|serine|threonine|cysteine"
    r"|tyrosine|asparagine|glutamine|lysine|arginine|histidine|(?:aspart|glutam)(?:ate|ic acid))"
    r"|Gly|Ala|Val|Leu|Ile|Pro|Phe|Trp|Met|Ser|Thr|Cys|Tyr|As[np]|Gl[nu]|Lys|Arg|His"
)
_AMOUNT_AFTER = re.compile(
    r" (?:\([\d.]+ ?[mµμn]?[gM]|buffer|solution|release|uptake|transport|receptor|level|concentr)"
)
_AMOUNT_BEFORE = re.compile(r"(?:\d ?(?:[mµμn]?M|%|m?g)(?: of)?|free) \Z")
_SUBSTITUTED = re.compile(r"[a-z]{2}(?:yl|oro|omo|odo|oxy|ino|tro)(?! (?:chloride|halide))")
_HALIDES = ("chloride", "bromide", "iodide", "azide", "hydride")
_LABEL_IN_BRACKETS = re.compile(r" \((?:[IVX]+|\d{1,2})(?:-\d+|[a-z])?\)")
_WITH_LOCANTS = re.compile(r"\d[\d,']*-([a-z]+)")
_IS_SOLVENT = re.compile(r" (?:is|was) (?:then )?(?:evaporated|removed|distilled|eliminated)| \([\d.]+ ?m[lL]")


def _is_called_a_class(mention: Mention, setting: Setting) -> bool:
    return setting.text.endswith(_CLASS_ADJECTIVES, 0, mention.start)


def _is_class(name: str, identity: Identity) -> bool:
    # An anion that no list has, such as "thiocarboxylate", is a class of esters or salts.
    is_anion = is_ion(identity) or name.endswith("idate")
    return bool(_CLASS.fullmatch(name)) or (identity.evidence == "parsed" and name.isalpha() and is_anion)


def _class(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    return Role.NONE


def _alcohol_or_ether(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """Each is a class, and the everyday name of one member."""
    is_one_of_many = follows(_DETERMINER, mention, setting) and _ENDS_PHRASE.match(setting.text, mention.end)
    is_chemists = mention.text.lower() == "alcohol" and (
        not setting.is_about_the_body
        or _OTHER_ALCOHOL.match(setting.text, mention.end)
        or is_at_the_bench(setting.text, mention.start)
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
    if _SERIES_AFTER.match(text, mention.end) or text.endswith(_MODIFIED, 0, mention.start):
        return Role.PART
    if _SHARED_PART.match(text, mention.end):
        return Role.PART
    if _OF_A_FORMULA.match(text, mention.end) and is_small(identity, 9) and not _SUBSTITUTED.search(name):
        return Role.PART
    is_parent = name.isalpha() and name[1:].islower() and is_small(identity, 14)
    if not is_parent:
        return None
    if name.lower() not in ELEMENT_NAMES and _BASED_AFTER.match(text, mention.end):
        return Role.PART
    is_relative = _LABEL_AFTER.match(text, mention.end) or _is_called_a_class(mention, setting)
    return Role.PART if is_relative or _is_one_of_its_class(mention, setting) else None


def _is_one_of_its_class(mention: Mention, setting: Setting) -> bool:
    """Chemists call any phenol "a phenol", and the one in hand "the phenol" or "phenol 3"."""
    text = setting.text
    is_numbered = _NUMBER_AFTER.match(text, mention.end)
    is_named_before = text.endswith(("above ", "resulting ", "crude "), 0, mention.start)
    is_noun = is_named_before or _ENDS_PHRASE.match(text, mention.end) or _KIND_AFTER.match(text, mention.end)
    if not (is_numbered or (is_noun and follows(_DETERMINER, mention, setting, 12))):
        return False
    plural = setting.lookup(mention.text.lower() + "s")
    if not plural or plural.evidence != "name" or plural.is_specific or _IS_SOLVENT.match(text, mention.end):
        return False
    is_indefinite = follows(_INDEFINITE, mention, setting, 4)
    return is_indefinite or not (setting.is_trial or (mention.text in setting.bare_names and not is_numbered))


def _residue(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """In a text about a protein's sequence, an amino acid is one of its residues, unless it is measured out."""
    is_measured = _AMOUNT_AFTER.match(setting.text, mention.end) or follows(_AMOUNT_BEFORE, mention, setting, 12)
    return Role.PART if setting.is_about_sequences and not is_measured else None


def _organic_halide(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """To a synthetic chemist, "the bromide" is an organic one."""
    text = setting.text
    if text.startswith((" ion", " anion"), mention.end):
        return None
    is_labelled = _LABEL_AFTER.match(text, mention.end) or _LABEL_IN_BRACKETS.match(text, mention.end)
    if mention.text.lower() == "hydride":
        return None if text.startswith((" transfer", " shift", " attack", " don", " abstr"), mention.end) else Role.PART
    is_clicked = mention.text.lower() == "azide" and ("alkyne" in setting.lowered or "click" in setting.lowered)
    return Role.PART if is_labelled or is_clicked or is_at_the_bench(text, mention.start) else None


def _any_isomer(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """At the bench, "lutidine" is the usual one. Elsewhere it is any of six."""
    return None if is_at_the_bench(setting.text, mention.start) else Role.PART


def _lacks_locants(name: str, identity: Identity) -> bool:
    title = _WITH_LOCANTS.fullmatch(identity.name.lower())
    is_aromatic = "1c" in f"{identity.smiles}" or "c1" in f"{identity.smiles}"
    return bool(title and is_aromatic and title[1] == name.lower())


def rules_for(name: str, identity: Identity) -> Rules:
    return [
        (_class, identity.smiles and _is_class(name, identity)),
        (_alcohol_or_ether, name.lower() in ("alcohol", "ether")),
        (_part, identity.smiles and len(name) <= 30),
        (_residue, identity.smiles and _AMINO_ACID.fullmatch(name)),
        (_organic_halide, identity.smiles and name.lower() in _HALIDES),
        (_any_isomer, identity.smiles and _lacks_locants(name, identity)),
    ]
