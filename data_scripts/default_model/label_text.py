"""Label patents, procedures, preprints, drug labels and full texts for the default model's second stage.

The first stage's model proposes the mentions. Names that OPSIN parses and the brands of drugs overrule it, and where
nothing decides, a span is marked as doubtful and teaches nothing.
"""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path

from tables import BRAND_WORD, drug_brands, is_held_out, rows

from hanpane import Document, Mention, Tagger
from hanpane.formats import read_documents, write_documents
from hanpane.linking.opsin import parse_names
from hanpane.training.collator import DOUBTFUL

SURE = 0.6
# A bias this high brings out the spans that the model only suspects. It adds up over words, so long ones mean nothing.
EAGER_BIAS = 1.5
MOST_SUSPECTED_PARTS = 2
# Shorter names are rarely cut wrongly, and OPSIN also parses ordinary words such as "lead".
SHORTEST_JUDGED = 12
# What belongs to the name before it, whether or not the whole parses.
NAME_TAIL = re.compile(
    r"(?:(?<=acid) ?[(\[]\S+[)\]]-?amide|(?<=acid), \S+ ester|(?<=\S{20}), (?:\w+yl ester|(?:di)?hydrochloride)"
    r"|(?:(?<=ide)|(?<=ate)|(?<=HCl)|(?<=TFA)) salt|(?<=ium) \((?:0|I+)\)| (?:mono|di|tri)basic)(?![\w-])"
)
BEFORE_AN_AMOUNT = re.compile(r"(?<!\S)[\w-]*[A-Z][\w-]*[A-Z][\w-]*(?= \([\d.]+ ?(?:m?g|[mμu]?[lL]|m?mol)\b)")


def layered(*layers):
    """Each layer's mentions, where they touch none of an earlier layer's."""
    kept = []
    for layer in layers:
        for mention in layer:
            if not any(other.start < mention.end and mention.start < other.end for other in kept):
                kept.append(mention)
    return sorted(kept, key=lambda mention: mention.start)


def span(match, type):
    return Mention(*match.span(), match[0], type)


def with_tail(mention, text):
    tail = len(mention.text) > len("hydrochloride") and NAME_TAIL.match(text, mention.end)
    return replace(mention, end=tail.end(), text=mention.text + tail[0]) if tail else mention


def is_one_name(name, parsed):
    """OPSIN also reads "ethanol-water" and "hexane ethyl acetate", as mixtures."""
    return parsed and ("." not in parsed.smiles or re.search(r"^\w+ium |(hydro\w+ide|HCl|hydrate|salt)\)?$", name))


def listed_names(text, names):
    """A procedure's own list is incomplete and holds other phrases too, so only what parses is taken from it."""
    names = sorted({name for name in names if len(name) >= SHORTEST_JUDGED}, key=lambda name: (-len(name), name))
    for name, parsed in zip(names, parse_names(names), strict=True):
        if is_one_name(name, parsed):
            # Not inside a longer name, of which the list may hold only a piece.
            pattern = rf"(?<![^\s(/:;])(?<![^\s]\(){re.escape(name)}(?![\w-]|[)\]}}][\w-])"
            yield from (span(match, "") for match in re.finditer(pattern, text))


def labelled(documents, lists, model, brands, reagents):
    in_lower_case = {word for document in documents for word in re.findall(r"\b[a-z]{6,}\b", document.text)}
    tagger, eager, linker = Tagger(model), Tagger(model), Tagger(model, link=True)
    eager.finder.settings = replace(eager.finder.settings, mention_bias=EAGER_BIAS)
    for each in (tagger, eager, linker):
        each.finder.skimmer = None  # It has not seen these kinds of text.
    passes = (each.stream(documents) for each in (tagger, eager, linker))
    for names, plain, suspected, linked in zip(lists, *passes, strict=True):
        text = plain.text
        capitalised = list(re.finditer(BRAND_WORD, text))
        branded = [span(match, "TRIVIAL") for match in capitalised if match[0].upper() in brands]
        if any(is_held_out(brand.text) for brand in branded):
            continue
        found = {(mention.start, mention.end): mention.type for mention in plain.mentions}
        structures = [
            replace(mention, type=found.get((mention.start, mention.end), ""))
            for mention in linked.mentions
            if mention.smiles and mention.evidence in ("parsed", "name") and len(mention.text) >= SHORTEST_JUDGED
        ]
        judged = sorted([*structures, *listed_names(text, names)], key=lambda mention: mention.start - mention.end)
        sure = [mention for mention in plain.mentions if mention.score >= SURE]
        weighed = list(BEFORE_AN_AMOUNT.finditer(text))
        sure += [span(match, "") for match in weighed if match[0] in reagents]
        short = [mention for mention in suspected.mentions if len(mention.text.split()) <= MOST_SUSPECTED_PARTS]
        doubtful = [replace(mention, type=DOUBTFUL) for mention in (*plain.mentions, *short)]
        doubtful += [span(match, DOUBTFUL) for match in weighed]
        if plain.id.startswith("labels"):  # where a word in capitals may be a brand that no table has
            unknown = (match for match in capitalised if match[0].lower() not in in_lower_case)
            doubtful += [span(match, DOUBTFUL) for match in unknown if re.fullmatch("[A-Z]{6,}", match[0])]
        whole = layered(with_tail(mention, text) for mention in layered(judged, branded, sure, doubtful))
        mentions = [Mention(m.start, m.end, m.text, m.type) for m in whole]
        yield Document(plain.id, text, mentions)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", required=True)
parser.add_argument("--sources", type=Path, default="sources", help="with domain-text, procedures and structures")
parser.add_argument("--names", type=Path, default="data/names", help="what name_lists.py wrote")
parser.add_argument("-o", "--output", type=Path, required=True)
args = parser.parse_args()

brands = drug_brands(args.sources / "structures", args.names)
reagents = {row["abbreviation"] for row in rows(args.sources / "structures", "reagents_written")}
for path in sorted((args.sources / "domain-text").glob("*.jsonl.xz")):
    documents = list(read_documents(path))
    lists = [()] * len(documents)
    write_documents(labelled(documents, lists, args.model, brands, reagents), args.output / path.stem, "jsonl")
with (args.sources / "procedures" / "train.jsonl").open(encoding="utf-8") as file:
    records = list(map(json.loads, file))
documents, lists = [Document(row["id"], row["text"]) for row in records], [row["names"] for row in records]
write_documents(
    labelled(documents, lists, args.model, brands, reagents), args.output / "listed-procedures.jsonl", "jsonl"
)
