"""What the pages say of each class and each kind of evidence."""

CLASSES = {
    "TRIVIAL": "A common, generic or brand name: aspirin, Gleevec.",
    "SYSTEMATIC": "A name that spells out the structure: 2-acetoxybenzoic acid.",
    "ABBREVIATION": "A short form of a name: DMSO.",
    "FORMULA": "A molecular or line formula: NaCl, CH3COOH.",
    "FAMILY": "A class of compounds that share a structure: flavonoids.",
    "IDENTIFIER": "A registry number, a code or a label: 50-78-2, STI571, 3a.",
    "MULTIPLE": "Several names that share words: vitamins C and E.",
    "NO CLASS": "A chemical name that fits no other class.",
}

UNRESOLVED = "unresolved"
EVIDENCE = {
    "dictionary": "Your own dictionary gives the identity.",
    "name": "The name is in the index of known names.",
    "parsed": "The structure was worked out from a systematic name.",
    "formula": "It was read as a formula.",
    "definition": "The document defines this abbreviation or label.",
    "parent": "Only the heading of a parent compound is known, and not this form of it.",
    UNRESOLVED: "No identity was found.",
}
