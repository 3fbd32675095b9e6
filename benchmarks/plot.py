"""Plot F1 against speed: python benchmarks/plot.py SPEEDS.json OUR_F1 PICTURE"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

speeds = json.loads(Path(sys.argv[1]).read_bytes())["tagging"]
# CHEMDNER test F1 as published for a chemical model of each peer's architecture. docs/accuracy.md has the sources.
PUBLISHED = {"Flair": ("Flair-style BiLSTM-CRF\n(HanPaNE paper)", 92.57), "BERT-base pipeline": ("BioBERT", 92.36)}

figure, axes = plt.subplots(figsize=(7, 3.4), layout="constrained")
points = [(speeds[name], f1, label, "white") for name, (label, f1) in PUBLISHED.items()]
points.append((speeds["hanpane tag"], float(sys.argv[2]), "hanpane", "C0"))
for speed, f1, label, fill in points:
    axes.scatter(speed, f1, s=70, facecolor=fill, edgecolor="C0", zorder=3)
    side = {"xytext": (0, 9), "va": "bottom"} if f1 > 92.5 else {"xytext": (0, -9), "va": "top"}
    axes.annotate(
        f"{label}\n{speed:,.{0 if speed > 100 else 2}f}/s, F1 {f1}",
        (speed, f1),
        textcoords="offset points",
        ha="center",
        **side,
    )
axes.axvline(speeds["spaCy CNN"], color="grey", linestyle=":")
axes.text(
    speeds["spaCy CNN"] * 0.92, 90.1, f"spaCy's CNN, {speeds['spaCy CNN']:.0f}/s\n(no F1 on this corpus)", ha="right"
)
axes.scatter([], [], facecolor="C0", edgecolor="C0", label="F1 measured")
axes.scatter([], [], facecolor="white", edgecolor="C0", label="F1 published")
axes.set(xscale="log", xlim=(0.2, 5000), ylim=(90, 94.5))
axes.set(xlabel="abstracts a second on two cores (all measured)", ylabel="CHEMDNER test F1")
axes.legend(loc="lower right", frameon=False)
axes.spines[["top", "right"]].set_visible(False)
figure.savefig(sys.argv[3], dpi=130)
