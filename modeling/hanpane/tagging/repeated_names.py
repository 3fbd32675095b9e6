"""A name that the network finds in one sentence is a name in the others too."""

import re
from collections import Counter

from hanpane.documents import Document, Mention
from hanpane.linking.uses import add_mentions, find_uses

_LEAST_SCORE = 0.6
# A word that the network passes over nearly everywhere was its mistake where it did not.
_MOST_USES_A_MENTION = 7
# A code, or a word too long to have an everyday sense, as "lead" and "mercury" have.
_DISTINCTIVE = re.compile(r"(?=.{3}).+[A-Z\d].*|\d.{2,}|[a-z].{7,}")


def spread_names(document: Document) -> Document:
    best: dict[str, Mention] = {}
    for mention in document.mentions:
        if (mention.score or 0) >= _LEAST_SCORE and mention.text not in best and _DISTINCTIVE.fullmatch(mention.text):
            best[mention.text] = mention
    starts = {mention.start for mention in document.mentions}
    if others := [(start, name) for start, name in find_uses(document.text, best) if start not in starts]:
        found, missed = Counter(mention.text for mention in document.mentions), Counter(name for _, name in others)
        add_mentions(
            document,
            (
                Mention(start, start + len(name), name, best[name].type, _LEAST_SCORE)
                for start, name in others
                if found[name] + missed[name] <= _MOST_USES_A_MENTION * found[name]
            ),
        )
    return document
