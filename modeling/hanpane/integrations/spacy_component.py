"""`nlp.add_pipe("hanpane")`. spaCy imports this for every pipeline, through an entry point, so it loads little."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import hanpane
from hanpane.documents import IDENTITY_FIELDS, Mention

_EXTENSIONS = ("score", *IDENTITY_FIELDS)


@Language.factory("hanpane", assigns=["doc.ents", "token.ent_iob", "token.ent_type"], retokenizes=True)
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    revision: str | None = None,
    link: bool = False,
    index: str | None = None,
    dictionary: str | list[str] | None = None,
    threshold: float = 0.0,
    two_letter_abbreviations: bool | None = None,
    runtime: str = "auto",
    device: str = "auto",
    threads: int | None = None,
) -> "MentionComponent":
    """The config holds Tagger's arguments. Without a `model`, a saved pipeline uses the bundled one wherever it is."""
    options: dict[str, Any] = {key: value for key, value in locals().items() if key not in ("nlp", "name", "model")}
    return MentionComponent(hanpane.Tagger(model or hanpane.DEFAULT_MODEL, **options))


class MentionComponent:
    """Adds each mention to `doc.ents`, in place of any entity that it overlaps.

    A span's `label_` is the type and its `kb_id_` the first id. `span._` has `score` and the fields of an identity.
    """

    def __init__(self, tagger: "hanpane.Tagger") -> None:
        self.tagger = tagger
        for name in _EXTENSIONS:
            if not Span.has_extension(name):
                Span.set_extension(name, default=None)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tagger,)  # another process needs the extensions too

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, tagged in zip(batch, self.tagger.stream([doc.text for doc in batch]), strict=True):
                yield _annotate(doc, tagged.mentions)


def _annotate(doc: Doc, mentions: list[Mention]) -> Doc:
    others = [(span.start_char, span.end_char, span.label, span.kb_id, span.id) for span in doc.ents]
    _split_tokens(doc, [edge for mention in mentions for edge in (mention.start, mention.end)])
    spans = [doc.char_span(m.start, m.end, m.type, kb_id=m.ids[0] if m.ids else "") for m in mentions]
    ends = [mention.end for mention in mentions]
    kept = [
        doc.char_span(start, end, label, kb_id, span_id=span_id)
        for start, end, label, kb_id, span_id in others
        if (after := bisect_right(ends, start)) == len(ends) or mentions[after].start >= end
    ]
    doc.set_ents([*kept, *spans])  # type: ignore[list-item]
    for span, mention in zip(spans, mentions, strict=True):
        extensions = span._  # type: ignore[union-attr]
        for name in _EXTENSIONS:
            if (value := getattr(mention, name)) is not None:
                extensions.set(name, value)
    return doc


def _split_tokens(doc: Doc, edges: list[int]) -> None:
    """An entity is whole tokens, and spaCy's "Cu/ZnO" or "NaCl-treated" can be one."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T.astype("int64")
    cuts: dict[int, set[int]] = {}
    for edge, number in zip(edges, (starts.searchsorted(edges, "right") - 1).tolist(), strict=True):
        if 0 < edge - starts[number] < lengths[number]:
            cuts.setdefault(number, set()).add(edge - int(starts[number]))
    if not cuts:
        return
    is_parsed = doc.has_annotation("DEP")
    with doc.retokenize() as retokenizer:
        for number, places in cuts.items():
            token = doc[number]
            parts = [token.text[start:end] for start, end in pairwise([0, *sorted(places), len(token)])]
            # The first part takes the token's place in the tree, and the others hang from it.
            heads = [(token, 0) if token.head == token else token.head, *[(token, 0)] * (len(parts) - 1)]
            # spaCy leaves a new token with the attributes of whichever stood in its place.
            same = {"TAG": token.tag, "POS": token.pos, "MORPH": token.morph.key}  # type: ignore[attr-defined]
            labels = {name: [value] * len(parts) for name, value in same.items()}
            labels["DEP"] = [token.dep, *[doc.vocab.strings.add("dep") if is_parsed else 0] * (len(parts) - 1)]
            retokenizer.split(token, parts, heads, labels)  # type: ignore[arg-type]
    if doc.has_annotation("SENT_START") and not is_parsed:
        added = 0
        for number, places in sorted(cuts.items()):
            for token in doc[number + added + 1 : number + added + 1 + len(places)]:
                token.is_sent_start = False
            added += len(places)
