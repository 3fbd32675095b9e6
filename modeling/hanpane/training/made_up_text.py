"""Text to rehearse on. A model comes without its training text, but its vocabulary is that text's, commonest first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random
from string import ascii_uppercase

from hanpane.documents import Document
from hanpane.tagging.tagger import Tagger

# Model-written sentences, in the styles of the texts that name chemicals. Their claims are invented.
_SENTENCES = Path(__file__).with_name("sentences.txt")
# In a pattern, a mention stands between _OPEN and _CLOSE, and a _GAP must be filled.
_GAP, _OPEN, _CLOSE = "\0\1\2"
_PIECE = re.compile(rf"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}|[^\W\d_]+|[{_GAP}{_OPEN}{_CLOSE}]")
_JOINTS = ["-", "-", "-", "", " ", "/", "-{}-", "{}", "{}", "-{},{}-", "({})", "({}+)", "-{}{}"]
# Of this many made-up words, those that the model tags serve as names.
_TRIES = 30_000


class MadeUpText:
    """Stretches of the user's documents and of our own sentences, with many of their words and names exchanged.

    Where the user and the model disagree, the words are always exchanged, so that no correction is rehearsed away.
    """

    def __init__(self, documents: Sequence[Document], found: Sequence[Document], tagger: Tagger) -> None:
        ours = tagger.tag(_SENTENCES.read_text(encoding="utf-8").splitlines())
        self.patterns = [" ".join(map(_pattern, documents, found)), " ".join(map(_pattern, ours, ours))]
        self.given_words = {form for document in documents for form in tagger.finder.lexicon.split(document.text).forms}
        self.words = [word for word in tagger.finder.lexicon.words if word.isalpha()] or ["a"]
        # Flatter than in real text, since names are rare words.
        self.weights = list(accumulate((rank + 10) ** -0.7 for rank in range(len(self.words))))
        random = Random(0)
        tries = [self._compound(random, 0.35) for _ in range(min(len(self.words), _TRIES))]
        names = defaultdict(list)
        for document in (*tagger.tag([" was with ".join(tries)]), *ours):
            for mention in document.mentions:
                names[mention.type].append(mention.text)
        self.names = list(names.values()) or [self.words]
        self.type_weights = [len(members) ** 0.5 for members in self.names]  # so that rare types come up too

    def sample(self, characters: int, random: Random) -> str:
        pattern, share = random.choice(self.patterns), random.uniform(0.1, 0.7)

        def exchanged(piece: re.Match[str]) -> str:
            if piece[1] is not None:
                return self._name(random) if random.random() < share + 0.2 else piece[1]
            if piece[0] in (_OPEN, _CLOSE):
                return ""
            is_grammar = len(piece[0]) <= 3 and piece[0].islower()
            if piece[0] == _GAP or random.random() < share * (0.1 if is_grammar else 1):
                return self._name(random) if random.random() < 0.2 else self._compound(random, 0.1)
            return piece[0]

        text = ""
        while len(text) < characters:
            start = random.randrange(len(pattern) or 1)
            text += " " + pattern[start : start + characters].partition(" ")[2]
        return _PIECE.sub(exchanged, text[:characters])

    def _name(self, random: Random) -> str:
        return random.choice(random.choices(self.names, self.type_weights)[0])

    def _compound(self, random: Random, chance_of_more: float) -> str:
        if random.random() < 0.04:  # a code
            letters = "".join(random.choices(ascii_uppercase, k=random.randint(1, 3)))
            return letters + random.choice(("", "", "-", " ")) + str(int(10 ** random.uniform(1, 7)))
        name = self._word(random)
        while random.random() < chance_of_more:
            joint = random.choice(_JOINTS).format(random.randint(1, 6), random.randint(1, 6))
            name += joint + (self._word(random) if joint[-1:] in "-/ " or random.random() < 0.5 else "")
        return name

    def _word(self, random: Random) -> str:
        (word,) = random.choices(self.words, cum_weights=self.weights)
        chance = random.random()
        if len(word) <= 5 and chance < 0.6:  # the vocabulary has lost the capitals of short forms and formulas
            return word.upper() if chance < 0.4 else "".join(random.choice((c, c.upper())) for c in word.capitalize())
        return word.capitalize() if chance > 0.92 else word


def _pattern(given: Document, tagged: Document) -> str:
    ours, theirs = ({(mention.start, mention.end) for mention in document.mentions} for document in (given, tagged))
    text = list(given.text)
    for start, end in ours ^ theirs:
        text[start:end] = [_GAP] * (end - start)
    for start, end in ours & theirs:
        text[start] = _OPEN + text[start]
        text[end - 1] += _CLOSE
    return re.sub(f"{_GAP}+", _GAP, "".join(text))
