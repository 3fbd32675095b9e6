"""The precision-recall plot. It needs the `plot` extra."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hanpane.errors import HanpaneError
from hanpane.evaluation.confidence import Confidences
from hanpane.formats import atomic_write

_FORMATS = ("png", "svg", "pdf")
_LABELLED = (0.0, 0.5, 0.7, 0.9, 0.95, 0.99)


def picture_format(path: Path) -> str:
    if (suffix := path.suffix.lower().lstrip(".")) not in _FORMATS:
        raise HanpaneError(f"cannot write {path}: a plot's name must end in .{', .'.join(_FORMATS)}")
    return suffix


def plot_precision_recall(systems: Mapping[str, Confidences], path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    lines = []
    for confidences in systems.values():
        curve = confidences.curve((np.arange(100) / 100).tolist())
        points = {threshold: (100 * counts.recall, 100 * counts.precision) for threshold, counts in curve.items()}
        lines += axes.plot(*zip(*points.values(), strict=True))
        # Of the thresholds that give one point, the lowest names it.
        for point, threshold in {points[t]: t for t in reversed(_LABELLED) if t in points}.items():
            axes.plot(*point, "o", color=lines[-1].get_color(), markersize=4)
            axes.annotate(f"{threshold:g}", point, xytext=(4, 4), textcoords="offset points", fontsize=8)
    axes.set(xlabel="recall (%)", ylabel="precision (%)", title="Exact spans, at each confidence threshold")
    axes.grid(alpha=0.3)
    if len(systems) > 1:
        for text in axes.legend(lines, list(systems)).get_texts():
            text.set_parse_math(False)
    with atomic_write(path) as file:
        figure.savefig(file, format=picture_format(path), dpi=150)
