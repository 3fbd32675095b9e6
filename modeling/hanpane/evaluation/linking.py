"""Scoring MeSH identifiers. Gold mentions that have no id, or a retired one, are left out."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hanpane.documents import Document, Mention
from hanpane.evaluation.scores import Counts
from hanpane.linking import Linker
from hanpane.tagging.abbreviations import find_definitions


def score_links(predicted: Iterable[Document], gold: Iterable[Document], is_current: Callable[[str], bool]) -> Counts:
    """Count the mentions whose span and first MeSH id are both right.

    A mention without a MeSH id predicts nothing, and nor does one on the span of a gold mention that is left out.
    A gold mention with several ids accepts any of them.

    Args:
        predicted: Linked documents.
        gold: The same documents in the same order, with their chemical mentions only.
        is_current: Says whether an id is still in MeSH, as `Linker.is_current` does.
    """
    correct = predicted_count = gold_count = 0
    for found, right in zip(predicted, gold, strict=True):
        answers: dict[tuple[int, int], set[str]] = {(mention.start, mention.end): set() for mention in right.mentions}
        for mention in right.mentions:
            answers[mention.start, mention.end].update(filter(is_current, _mesh_ids(mention)))
        gold_count += sum(map(bool, answers.values()))
        guesses = {(mention.start, mention.end): ids[0] for mention in found.mentions if (ids := _mesh_ids(mention))}
        for span, id in guesses.items():
            predicted_count += span not in answers or bool(answers[span])
            correct += id in answers.get(span, ())
    return Counts(correct, predicted_count, gold_count)


def score_gold_mentions(gold: Iterable[Document], linker: Linker) -> Counts:
    """Link the gold spans themselves. The result's `recall` is the accuracy on gold mentions."""
    documents = list(gold)
    return score_links((_relinked(document, linker) for document in documents), documents, linker.is_current)


def _relinked(gold: Document, linker: Linker) -> Document:
    document = replace(gold, mentions=[replace(mention) for mention in gold.mentions])
    linker.link(document, [(definition.short, definition.long) for definition in find_definitions(document.text)])
    return document


def _mesh_ids(mention: Mention) -> list[str]:
    return [id for id in mention.ids or () if id.startswith("MESH:")]
