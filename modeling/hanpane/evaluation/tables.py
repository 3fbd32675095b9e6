"""The evaluation report as text for people."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hanpane.formats.context import UNTYPED

Report = Mapping[str, Any]
_SCORES = ("precision", "recall", "f1")
_COUNTS = ("correct", "predicted", "gold")
_HEADINGS = ("precision", "recall", "F1", *_COUNTS)


def printable(text: str) -> str:
    """On one line, and without characters that could rewrite what a terminal shows."""
    return "".join(character if character.isprintable() else " " for character in text)


def render(report: Report) -> str:
    blocks = list(_system_blocks(report))
    if "against" in report:
        blocks += [*_system_blocks(report["against"]), *_comparison_blocks(report)]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks)


def _system_blocks(report: Report) -> Iterator[list[str]]:
    count = report["documents"]
    yield [f"{report['system']}, on {count:,} document{'s' * (count != 1)}"]
    yield _table(
        ["exact spans", *_HEADINGS, "95% interval of F1"],
        [[name, *_cells(report[name]), _interval(report[name]["f1_interval"])] for name in ("untyped", "typed")],
    )
    figures = [f"Class accuracy on correctly found spans: {_percent(report['type_accuracy'])}%"]
    if report["calibration_error"] is not None:
        figures.append(f"Expected calibration error: {report['calibration_error']:.4f}")
    yield figures
    yield _table(
        ["class (typed)", *_HEADINGS, "span recall"],
        [[name or UNTYPED, *_cells(row), _percent(row["span_recall"])] for name, row in report["by_type"].items()],
    )
    if linking := report.get("linking"):
        yield _table(
            ["MeSH ids", *_HEADINGS], [[name.replace("_", " "), *_cells(row)] for name, row in linking.items()]
        )
    if coverage := report.get("coverage"):
        rows = [
            [name.replace("_", " "), _percent(row["recall"]), f"{row['correct']:,}", f"{row['gold']:,}"]
            for name, row in coverage.items()
        ]
        yield _table(["gold names", "recall", "correct", "gold"], rows)
    if thresholds := report.get("thresholds"):
        yield _table(["threshold (untyped)", *_HEADINGS], [[f"{r['threshold']:g}", *_cells(r)] for r in thresholds])
    if errors := report.get("errors"):
        yield from _error_blocks(errors)
    if report["notes"]:
        yield [f"Note: {note}" for note in report["notes"]]


def _error_blocks(errors: Report) -> Iterator[list[str]]:
    rows = [[kind, *(f"{side['count']:,}" for side in sides.values())] for kind, sides in errors.items()]
    yield _table(["wrong spans", "missed", "spurious"], rows)
    for kind, sides in errors.items():
        for side, found in sides.items():
            if found["examples"]:
                yield [f"{kind}, {side}:", *(_example_line(example, side) for example in found["examples"])]


def _example_line(example: Report, side: str) -> str:
    line = "{count:>5}x  {document}: {before}⟦{text}⟧{after}".format_map(example)
    owner = "predicted" if side == "missed" else "gold"
    return f"{line}  ({owner}: {example['overlaps']})" if example["overlaps"] else line


def _comparison_blocks(report: Report) -> Iterator[list[str]]:
    yield [f"First: {report['system']}", f"Second: {report['against']['system']}"]
    differences, counts = [], []
    for name, tests in report["comparison"].items():
        if test := tests["bootstrap"]:
            differences.append([name, f"{100 * test['difference']:+.2f}", _interval(test["interval"]), _p(test)])
        for key, title in (("binomial", "binomial, on mentions"), ("mcnemar", "McNemar, on word labels")):
            test = tests[key]
            counts.append([f"{name}: {title}", f"{test['only_first']:,}", f"{test['only_second']:,}", _p(test)])
    if differences:
        yield _table(["paired bootstrap", "first's F1 less second's", "95% interval", "p"], differences)
    yield _table(["test", "only first right", "only second right", "p"], counts)


def _cells(row: Report) -> list[str]:
    return [*(_percent(row[name]) for name in _SCORES), *(f"{row[name]:,}" for name in _COUNTS)]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.2f}"


def _interval(ends: Sequence[float] | None) -> str:
    return " to ".join(map(_percent, ends)) if ends else "-"


def _p(test: Report) -> str:
    return f"{test['p']:.2g}"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in (headings, *rows)]
