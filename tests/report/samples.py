"""Documents tagged from lists, so that no test of the pages hangs on a model."""

import re

from hanpane.documents import Document, Identity, Mention

UREA = Identity(
    ("MESH:D014508", "CID:1176", "CHEBI:16199"), "Urea", "XSQUKJJJFZCRTK-UHFFFAOYSA-N", "NC(N)=O", "CH4N2O", "name"
)
ETHANOL = Identity(("CID:702",), "Ethanol", "LFQSCWFLJHTTHZ-UHFFFAOYSA-N", "CCO", "C2H6O", "name")
LEAD = Identity(("CID:5352425",), "Lead", "WABPQHHGFIMREM-UHFFFAOYSA-N", "[Pb]", "Pb", "name")
# name: (class, score, identity)
NAMES = {
    "urea": ("TRIVIAL", 0.99, UREA),
    "Carbamide": ("TRIVIAL", 0.6, UREA),
    "ethanol": ("SYSTEMATIC", 0.95, ETHANOL),
    "EtOH": ("FORMULA", 0.9, ETHANOL._replace(evidence="formula")),
    "lead": ("SYSTEMATIC", 0.4, LEAD),
    "Lead": ("SYSTEMATIC", 0.4, LEAD),
    "AA": ("ABBREVIATION", 0.7, None),
}
MARKUP = "\"'><img src=x></p></script><script>1</script>&amp;{{7*7}}"


def tagged(id, text, names=NAMES, **fields):
    document = Document(id, text, **fields)
    for match in re.finditer("|".join(map(re.escape, sorted(names, key=len, reverse=True))), text):
        type, score, identity = names[match[0]]
        document.mentions.append(Mention(*match.span(), match[0], type, score))
        document.mentions[-1].identify(identity)
    return document


def corpus():
    return [
        tagged("one", "Both urea and ethanol lead to harm. More urea was found."),
        tagged("two", "Nothing is here but the blue stuff."),
        tagged("three", "Carbamide and AA in EtOH. Lead the way to blue stuff, not blue stuffing."),
    ]


def with_markup_everywhere():
    identity = Identity((MARKUP, f"CID:{MARKUP}"), MARKUP, MARKUP, MARKUP, MARKUP, MARKUP)
    metadata = {"title": f"A {MARKUP}", "file": f"A {MARKUP}", "doi": MARKUP, MARKUP: MARKUP}
    return tagged(MARKUP, f"{MARKUP} {MARKUP}", {MARKUP: (MARKUP, 1.0, identity)}, metadata=metadata)
