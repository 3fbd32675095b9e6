"""Compound labels: "(3a)" after a name carries its identity to the other uses of 3a."""

import re
from collections import defaultdict
from collections.abc import Iterator

from hanpane.documents import Document, Identity, Mention
from hanpane.linking.context import by_definition, identity_of, sole
from hanpane.linking.elements import ELEMENT_NAMES, ELEMENTS
from hanpane.linking.uses import add_mentions, find_uses

_LABEL = r"(?:[1-9]\d{0,2}[a-z]{0,2}|[IVX]{1,4}[a-z]?|[A-Z]-?\d{1,3}[a-z]?)"
_NOUN = r"(?:[Cc]ompound|[Cc]pd\.?|[Ii]ntermediate|[Pp]roduct|[Cc]omplex|[Ll]igand)"
# "name (3a)", "name (compound 3a, 1.2 g)", "name 3a", and "name 7" if an amount or a verb follows.
_AFTER_NAME = re.compile(
    rf"\s?\((?:{_NOUN} )?({_LABEL})(?:\)|[,;] (?=[\d.]+\s?[a-zµμ%]))"
    r"|,?\s?([1-9]\d{0,2}[a-z]{1,2})(?=[\s,.:;)]|\Z)(?!\.\d)|\s([1-9]\d{0,2})(?= \([\d.]+\s?m?g| was\b| as an? |:|\.\s)"
)
_BEFORE_NAME = re.compile(rf"{_NOUN} ({_LABEL})(?:: | \()\Z")
_UNIT = re.compile(r"\d+(?:[dghlmpsxk]|m[glms]|[cnu]m|[kun]g|ul|hr|eq|st|nd|rd|th|wt)")
_OF_A_RELATIVE = re.compile(
    r"(?:salt|ester|ether|oxide|ide|ate|derivative|analog(?:ue)?|isomer|mer|complex)s? of (?:the )?\Z"
    r"|derived from \Z"
)
_LISTED = rf"(?:\(?{_LABEL}\)?(?:, | and |, and | or |[-–/]| to |,))*\(?\Z"
_NUMBERED_THING = re.compile(
    r"\b(?:fig(?:ure)?|tab(?:le)?|scheme|chart|panel|eq(?:uation|n)?|entr(?:y|ie)|ref(?:erence)?|step|section|claim"
    r"|example|method|procedure|phase|stage|type|grade|class|group|day|lane|line|page|run|formulae?|position|route"
    rf"|movie|video|file|appendix|experiment|condition|reaction|subtype|genotype)s?\.?\s?{_LISTED}",
    re.IGNORECASE,
)
_AS_COMPOUND = re.compile(
    rf"(?:\b(?:{_NOUN}e?|derivative|analog(?:ue)?|precursor|substrate|inhibitor|acid|ester|ether|alcohol|aldehyde"
    rf"|ketone"
    rf"|amine|amide|bromide|chloride|iodide|azide|alkene|alkyne|diol)s?) {_LISTED}"
)
_AS_MATERIAL = re.compile(
    r"\b(?:(?:solution|suspension|mixture|synthesis|preparation|treatment|reaction|structure|spectrum|activity"
    r"|\w+(?:yl|id|in|iz|is|en|on)ation|[Rr]eduction|[Dd]eprotection|\w+lysis|coupling) of"
    r"|to (?:give|afford|yield|obtain|provide)|gave|afforded|yielded|from|with) \Z"
)
_WEIGHED = re.compile(r" \([\d.]+\s?(?:m?g|mmol)\b")
_ENDS_PHRASE = re.compile(r" (?:as an?|in \d+ ?%|in [A-Za-z]|was|with|gave|afforded)\b")
_QUANTITY_AFTER = re.compile(r"\s?(?:[%°×]|x ?\d|[mµμnk]?(?:g|[lLM]|mol)\b|h\b|min\b|eq)")
_ORBITAL = re.compile(r"[1-7][spdf]")
_ORBITAL_AFTER = re.compile(
    r" (?:orbital|electron|transition|metal|element|state|level|band|shell|peak|core|ion|NMR|structure)"
)
_SYMBOL_BEFORE = re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(ELEMENTS.keys() - {'In', 'As', 'At'}))}) \Z")
_TIME_BEFORE = re.compile(r"\b(?:for|after|over|within|at|every|about|in|than|to|of) \Z|[(=<>~] ?\Z")
_JOINED_BEFORE = re.compile(r"(?:[-‐‑–−·'′\[]|\d[.,:/]|[A-Za-z]\()\Z")
_JOINED_AFTER = re.compile(r"[-‐‑–−·•'′’″\]]|[.,:/]\d|\.?HCl|, \d+[a-z]?['′]?[-,]\S")


def add_labels(type: str | None, document: Document) -> Document:
    """Add a mention for each use of a label that the document gives to one compound."""
    text = document.text
    meanings: defaultdict[str, list[Identity | None]] = defaultdict(list)
    names: dict[str, Mention] = {}
    places = set()
    for mention, label, start in _definitions(document):
        is_whole = mention.smiles and not _OF_A_RELATIVE.search(text, max(0, mention.start - 24), mention.start)
        meanings[label].append(identity_of(mention) if is_whole else None)
        names.setdefault(label, mention)
        places.add(start)
    defined = {label: by_definition(meant) for label, rivals in meanings.items() if (meant := sole(rivals))}
    added = []
    for start, label in find_uses(text, defined) if defined else ():
        if start not in places and _is_compound(text, start, label, names[label]):
            added.append(Mention(start, start + len(label), label, type or names[label].type, names[label].score))
            added[-1].identify(defined[label])
    if added:
        # The tagger may have taken the label, or "Compound 3a", for a name of its own.
        taken = {mention.end: mention.text for mention in added}
        document.mentions = [
            mention
            for mention in document.mentions
            if mention.evidence == "dictionary"
            or mention.text.rpartition(" ")[2] != taken.get(mention.end)
            or (mention.evidence and " " in mention.text)
        ]
        add_mentions(document, added)
    return document


def _definitions(document: Document) -> Iterator[tuple[Mention, str, int]]:
    text = document.text
    for mention in document.mentions:
        # A short name has a label only if it is a compound's; "ester 7" says nothing of 7.
        if not mention.smiles and len(mention.text) < 20:
            continue
        # After an element or a small formula, a number in brackets is a reference or a state.
        if mention.text.lower() in ELEMENT_NAMES or mention.text in ELEMENTS:
            continue
        if match := _AFTER_NAME.match(text, mention.end):
            group = match.lastindex or 1
            is_systematic = len(mention.text) > 12 and not mention.text.isalpha()
            is_state = match[group][0] in "IV" and not is_systematic
            if (
                not is_state
                and not match[group].endswith("x")
                and (group == 1 or (is_systematic and not _UNIT.fullmatch(match[group])))
            ):
                yield mention, match[group], match.start(group)
        elif (
            text.endswith((": ", " ("), 0, mention.start)
            and text[mention.end : mention.end + 1] in ")\n."
            and (match := _BEFORE_NAME.search(text, max(0, mention.start - 24), mention.start))
        ):
            yield mention, match[1], match.start(1)


def _is_compound(text: str, start: int, label: str, name: Mention) -> bool:
    end = start + len(label)
    before = text[max(0, start - 60) : start]
    if _JOINED_BEFORE.search(before[-2:]) or _JOINED_AFTER.match(text, end) or _NUMBERED_THING.search(before):
        return False
    if _QUANTITY_AFTER.match(text, end) or _SYMBOL_BEFORE.search(before[-4:]):
        return False
    if _ORBITAL.fullmatch(label) and _ORBITAL_AFTER.match(text, end):
        return False
    if _AS_COMPOUND.search(before) or (_WEIGHED.match(text, end) and before.endswith((" ", "\n"))):
        return True
    if _AS_MATERIAL.search(before) and _ENDS_PHRASE.match(text, end) and not _UNIT.fullmatch(label):
        return True
    # A bare number is anything, and "2h" or "5g" may be a quantity.
    if not (label[0].isdigit() and label[-1].isalpha()):
        return False
    return not _UNIT.fullmatch(label) or (not _TIME_BEFORE.search(before) and f"{label[:-1]}a" in text)
