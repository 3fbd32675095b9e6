"""Make sentences with the names that the default model's text lacks, by swapping them into labelled sentences.

They are brands, reagents, inverted and two-part names, names with a label or an amount beside them, and names that
follow each other on separate lines. Brands that are everyday words go in as no names.
"""

import argparse
import re
from itertools import islice
from pathlib import Path
from random import Random

from tables import drug_brands, is_held_out, rows

from hanpane import Document, Mention
from hanpane.corpora.replacement import sentences_of
from hanpane.formats import read_documents, write_documents
from hanpane.training.collator import DOUBTFUL

EACH_KIND = 5000
ABSTRACTS = 15_000
LONGEST_SENTENCE = 300
TWO_PART = re.compile(r" acid,? .*(?:ester|amide)$|, (?:di)?hydrochloride$")
INVERTED = re.compile(r"[A-Za-z\d][^ ]*[a-z]( acid)?, [^ ]+-(, [^ ]+ ester|, \(\w+\)-)?|.* acid, [^ ]+ ester")
SALTS = (" hydrochloride salt", " TFA salt", " HCl salt", ", maleate salt", ", trifluoroacetate salt")
random = Random(0)


def rewritten(sentence, old, name, type, before="", after=""):
    """The sentence with `before + name + after` in place of one mention, of which any name is the new mention."""
    start = old.start + len(before)
    shift = len(before + name + after) - len(old.text)
    mentions = [mention for mention in sentence.mentions if mention.end <= old.start]
    mentions += [Mention(start, start + len(name), name, type)] if name else []
    mentions += [
        Mention(m.start + shift, m.end + shift, m.text, m.type) for m in sentence.mentions if m.start >= old.end
    ]
    return Document(
        sentence.id, sentence.text[: old.start] + before + name + after + sentence.text[old.end :], mentions
    )


def slots(documents, fits):
    """Each (sentence, mention) where the mention fits, and stands free of other words."""
    return [
        (sentence, mention)
        for document in documents
        for sentence in sentences_of(document)
        if len(sentence.text) < LONGEST_SENTENCE
        for mention in sentence.mentions
        if mention.type != DOUBTFUL
        and fits(mention)
        and sentence.text[mention.start - 1 : mention.start] in ("", " ")
        and sentence.text[mention.end : mention.end + 1] in ("", " ", ",", ".")
    ]


def compound_label():
    number = str(random.randint(1, random.choice([9, 40, 300]))) + random.choice(["", "", *"abcdefg"])
    number = random.choice([number] * 4 + [f"{random.choice('ABIS')}-{number}", f"{number}-{random.randint(1, 9)}"])
    return random.choice([f" {number}", f" {number}", number, f" ({number})", f"({number})"])


def amount():
    low = random.randint(1, 40)
    return random.choice([f"{low}-{low + random.randint(1, 20)} ", f"0.{low}-{low} ", f"({low}) ", f"{low}% "])


def on_two_lines(first, second):
    """A title or list item that ends in a name, then a line that starts with one."""
    (above, last), (below, leading) = first, second
    name = leading.text
    if name[:4].isalpha() and name[:4].islower() and random.random() < 0.6:
        name = name.capitalize()
    start = random.choice([0, last.start])
    head = above.text[start : last.end] + "\n"
    shift = len(head) - leading.start
    mentions = [
        Mention(m.start - start, m.end - start, m.text, m.type) for m in above.mentions if start <= m.start < last.end
    ]
    tail = rewritten(below, leading, name, leading.type)
    mentions += [
        Mention(m.start + shift, m.end + shift, m.text, m.type) for m in tail.mentions if m.start >= leading.start
    ]
    return Document(above.id, head + tail.text[leading.start :], mentions)


def swaps(args):
    structures = args.sources / "structures"
    brands = drug_brands(structures, args.names)
    listed, coined = (
        set((args.names / f"{name}.txt").read_text("utf-8").upper().splitlines())
        for name in ("brands", "coined-brands")
    )
    shown = sorted(brand for brand in brands & coined if not is_held_out(brand))
    everyday = sorted(brand for brand in listed - coined if brand.isalpha() and not is_held_out(brand))
    drugs = {row["name"].lower() for row in rows(structures, "drugs") if row["unii"] and row["drugbank_id"] < "DB01600"}
    drugs = {name for name in drugs if len(name) > 7 and " " not in name}
    reagents = [row["abbreviation"] for row in rows(structures, "reagents_written")]
    inverted = [row["name"] for row in rows(structures, "dsstox") if row["smiles"] and INVERTED.fullmatch(row["name"])]

    labels, procedures, patents = (
        list(read_documents(args.labelled / f"{name}.jsonl", annotated=True))
        for name in ("labels", "procedures", "patents")
    )
    abstracts = list(islice(read_documents(args.sources / "text", annotated=True), ABSTRACTS))
    in_labels = slots(labels, lambda mention: mention.text.upper() in brands)
    as_drugs = slots(abstracts + labels, lambda mention: mention.text.lower() in drugs)
    as_reagents = slots(
        procedures, lambda mention: mention.type in ("ABBREVIATION", "FORMULA") and len(mention.text) > 2
    )
    systematic = slots(procedures + patents, lambda mention: len(mention.text) > 24 and mention.text[-1].isalpha())
    in_prose = slots(abstracts + patents, lambda mention: len(mention.text) > 7 and mention.text[-3:].isalpha())
    two_part = [
        mention.text
        for document in procedures
        for mention in document.mentions
        if TWO_PART.search(mention.text) and mention.type != DOUBTFUL
    ]

    with_proper_names = [
        (sentence, Mention(*match.span(), match[0], ""))
        for document in abstracts + patents
        for sentence in sentences_of(document)
        if len(sentence.text) < LONGEST_SENTENCE
        for match in re.finditer(r"(?<=[a-z] )[A-Z][a-z]{4,}(?=[ ,.])", sentence.text)
        if not any(mention.start < match.end() and match.start() < mention.end for mention in sentence.mentions)
    ]

    pick = random.choice
    for number in range(EACH_KIND):
        yield rewritten(*pick(in_labels), pick([str.upper, str.upper, str.title])(pick(shown)), "TRIVIAL")
        brand = pick([str.title, str.title, str.upper])(pick(shown))
        yield rewritten(*pick(as_drugs), brand, "TRIVIAL", after=pick(["", "", "", "®"]))
        sentence, name = pick(systematic)
        yield rewritten(sentence, name, name.text, name.type, after=compound_label())
        if number % 8 == 0 and name.text.endswith(("ine", "ole", "one", "amide")):
            yield rewritten(sentence, name, name.text + pick(SALTS), name.type)
        if number % 2:
            yield rewritten(*pick(as_reagents), pick(reagents), "")
            yield rewritten(*pick(pick([systematic, in_prose])), pick(inverted), "SYSTEMATIC")
            yield on_two_lines(pick(in_prose), pick(in_prose))
            yield rewritten(*pick(with_proper_names), "", "", before=pick(everyday).title())
        else:
            yield rewritten(*pick(systematic), pick(two_part), "SYSTEMATIC")
            sentence, name = pick(in_prose)
            if name.text[:4].isalpha():
                yield rewritten(sentence, name, name.text, name.type, before=amount())


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("labelled", type=Path, help="what label_text.py wrote")
parser.add_argument("--sources", type=Path, default="sources", help="with text and structures")
parser.add_argument("--names", type=Path, default="data/names", help="what name_lists.py wrote")
parser.add_argument("-o", "--output", type=Path, required=True)
args = parser.parse_args()
write_documents(swaps(args), args.output, "jsonl")
