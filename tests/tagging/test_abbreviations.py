import random
import re

import pytest

from hanpane.documents import Document, Mention
from hanpane.tagging.abbreviations import apply_definitions, find_definitions


def pairs(text):
    return [(definition.short, definition.long) for definition in find_definitions(text)]


def applied(marked, score=0.99, **options):
    """Take and give a text with its mentions between « and »."""
    document = Document("1", "")
    for position, part in enumerate(re.split("[«»]", marked)):
        if position % 2:
            document.mentions.append(Mention(len(document.text), len(document.text) + len(part), part, "T", score))
        document.text += part
    apply_definitions(document, find_definitions(document.text), **options)
    text = document.text
    for mention in reversed(document.mentions):
        text = f"{text[: mention.start]}«{mention.text}»{text[mention.end :]}"
    return text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nitric oxide (NO) reduces hydrogen peroxide (HP)", [("NO", "nitric oxide"), ("HP", "hydrogen peroxide")]),
        ("Rats got streptozotocin (STZ; 60 mg/kg).", [("STZ", "streptozotocin")]),
        ("We added 2,4-dinitrophenol [DNP].", [("DNP", "2,4-dinitrophenol")]),
        ("of pretreatment with 6-hydroxydopamine (6-OHDA)", [("6-OHDA", "6-hydroxydopamine")]),
        ("raised prostaglandin E(2) (PGE(2)) levels", [("PGE(2)", "prostaglandin E(2)")]),
        ("a protein phosphatase (PP)", [("PP", "protein phosphatase")]),
        ("İİ nitric\r\n  oxide (NO)", [("NO", "nitric\r\n  oxide")]),
        ("with BCNU (bis-chloroethyl-nitrosourea)", [("BCNU", "bis-chloroethyl-nitrosourea")]),
        ("polychlorinated biphenyls (PCBs)", [("PCBs", "polychlorinated biphenyls")]),
    ],
)
def test_definitions(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "in saline (Sato et al., 2004)",
        "in saline as told (Sato, 2004)",
        "the final group (Fig. 2)",
        "in normal rats (n = 5)",
        "the poly(A) tail",
        "it involves iron (II) salts",
        "given intravenously (i.v.)",
        "It was slow. Then zero (STZ)",
        "(STZ)",
    ],
)
def test_brackets_that_define_nothing(text):
    assert pairs(text) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "STZ: «streptozotocin» (STZ), STZ-fed, STZs, aSTZ",
            "«STZ»: «streptozotocin» («STZ»), «STZ»-fed, «STZs», aSTZ",
        ),
        ("«polychlorinated biphenyls» (PCBs); a PCB", "«polychlorinated biphenyls» («PCBs»); a «PCB»"),
        ("«polyethylene glycol» (PEG), «PEG 400»", "«polyethylene glycol» («PEG»), «PEG 400»"),
        ("«nitric oxide» synthase (NOS) and «NOS»", "«nitric oxide» synthase (NOS) and NOS"),
        ("cardiac output («CO») and «CO»", "cardiac output (CO) and CO"),
        ("«cocaine» (C) at 4 C", "«cocaine» (C) at 4 C"),
    ],
)
def test_definitions_change_mentions(before, after):
    assert applied(before) == after


def test_a_missed_chemical_keeps_its_short_form_if_the_tagger_is_sure_of_it():
    text = "tetrafoolene («TFL») and «TFL»"
    assert applied(text) == text
    assert applied(text, score=0.6) == "tetrafoolene (TFL) and TFL"


def test_two_letter_short_forms():
    text = "«hydrogen peroxide» (HP) and HP"
    assert applied(text) == text
    assert applied(text, two_letters=True) == "«hydrogen peroxide» («HP») and «HP»"
    assert applied("«nitric oxide» («NO») and NO") == "«nitric oxide» («NO») and «NO»"


def test_added_mentions_take_the_given_type_and_the_long_forms_score():
    document = Document("1", "streptozotocin (STZ)", [Mention(0, 14, "streptozotocin", "TRIVIAL", 0.8)])
    apply_definitions(document, find_definitions(document.text), "Chemical")
    assert document.mentions[1] == Mention(16, 19, "STZ", "Chemical", 0.8)


def test_many_short_forms_give_the_same_result_as_few():
    parts = [f"«compound-{number}» (CP{number}), then CP{number}s and CP{number}x. " for number in range(100)]
    assert applied("".join(parts)) == "".join(map(applied, parts))
    assert applied(parts[7]) == "«compound-7» («CP7»), then «CP7s» and CP7x. "


def test_offsets_hold_in_any_text():
    generator = random.Random(0)
    pieces = [
        "«nitric oxide»",
        "nitric",
        "oxide",
        "NO",
        "«NO»",
        "NOs",
        "NO-NO",
        " (NO)",
        " (",
        ")",
        "[",
        " ",
        "\n",
        "İ",
        ", ",
    ]
    found = 0
    for _ in range(3000):
        marked = "".join(generator.choices(pieces, k=generator.randrange(12)))
        text = re.sub("[«»]", "", marked)
        for definition in find_definitions(text):
            found += 1
            assert text[definition.short_start : definition.short_end] == definition.short
            assert text[definition.long_start : definition.long_end] == definition.long
        result = applied(marked)
        assert re.sub("[«»]", "", result) == text and not re.search("«[^»]*«", result)
    assert found > 100
