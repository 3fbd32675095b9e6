"""The scores before and after tuning, and what they mean."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from hanpane.documents import Document
from hanpane.evaluation.scores import Span, score_spans, spans_of
from hanpane.training.inheritance import Inheritance

HELD_OUT, TRIAL, TRAINING = "held out", "held out of a trial run", "that it was trained on"
_LEAST_F1_OF_USE = 10


def compare(
    before: Sequence[Document], after: Sequence[Document], gold: Sequence[Document], inheritance: Inheritance
) -> list[dict[str, Any]]:
    """One row for what the starting model found already, and one for each type that it could not name."""

    def f1(found: Sequence[Document], types: Collection[str], gold_types: Collection[str], typed: bool) -> float:
        scores = score_spans(_of_types(found, types), _of_types(gold, gold_types))
        return round(100 * (scores.typed if typed else scores.untyped).f1, 1)

    def row(types: Collection[str], old: float | None, new: float) -> dict[str, Any]:
        count = sum(map(len, _of_types(gold, types)))
        return {"types": ", ".join(name or "untyped" for name in types), "mentions": count, "before": old, "after": new}

    rows = []
    if known := inheritance.known:
        typed = set(known) <= set(inheritance.earlier)
        marked = set(inheritance.earlier) - set(inheritance.unmarked)
        old = f1(before, marked or inheritance.earlier, known, typed)
        rows.append(row(known, old, f1(after, {*marked, *known}, known, typed)))
    unnamed = [*inheritance.novel, *(inheritance.renamed if len(known) > 1 else ())]
    rows += [row([name], None, f1(after, [name], [name], True)) for name in unnamed]
    return [entry for entry in rows if entry["mentions"]]


def heading(comparison: dict[str, Any]) -> str:
    count = comparison["documents"]
    return f"F1 before and after tuning, on {count:,} document{'s' * (count != 1)} {comparison['split']}:"


def table(comparison: dict[str, Any]) -> list[list[str]]:
    def shown(f1: float | None) -> str:
        return "-" if f1 is None else f"{f1:.1f}"

    rows = ([shown(r["before"]), shown(r["after"]), f"{r['mentions']:,}", r["types"]] for r in comparison["rows"])
    return [["before", "after", "mentions", "types"], *rows]


def verdict(comparison: dict[str, Any]) -> str:
    rows = comparison["rows"]
    if comparison["split"] == TRAINING or not rows:
        return "Whether tuning helped on other text is not known: too few annotations were left over to tell."
    change = sum(row["after"] - row["before"] for row in rows if row["before"] is not None)
    learnt = any(row["before"] is None and row["after"] >= _LEAST_F1_OF_USE for row in rows)
    if not learnt and change <= 0:
        return "Tuning did not help. Keep to the starting model, or annotate more."
    if change < 0:
        return f"Tuning taught new types, but cost {-change:.1f} points on what the starting model found already."
    return "Tuning helped."


def _of_types(documents: Sequence[Document], types: Collection[str]) -> Iterator[list[Span]]:
    return ([span for span in spans_of(document) if span[2] in types] for document in documents)
