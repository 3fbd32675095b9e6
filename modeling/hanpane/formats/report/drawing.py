"""Structures as small SVG elements. RDKit draws them; its markup is then cut to a tenth, since a page has thousands."""

import re
from collections import defaultdict
from typing import Any

import numpy as np
from lxml import etree
from markupsafe import Markup, escape
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

# Laying out takes time that grows faster than the size, and larger molecules are a blur on any screen.
MAX_SMILES_LENGTH = 1000
# Between the parts of a salt, where a bond is 1.5 long.
_GAP = 3.2
_STYLE_RULE = re.compile(r"([\w-]+):([^;]+)")
_SPACE_BY_COMMAND = re.compile(r" ?([A-Za-z]) ?")
# RDKit's own yellow, cyan and green are too pale to read on white.
_COLOURS = {7: "2348c9", 8: "d1242f", 9: "0f8a8a", 15: "c25e00", 16: "9a7b00", 17: "1a7f37", 35: "8c3b12", 53: "8a2bb8"}


def draw(smiles: str) -> Markup | None:
    """Return the structure as an `<svg>`, or None if it is too large or RDKit cannot read or draw it."""
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles) if 0 < len(smiles) <= MAX_SMILES_LENGTH else None
        try:
            return _compact(_svg(molecule)) if molecule else None
        except (RuntimeError, ValueError):
            return None


def _svg(molecule: Chem.Mol) -> str:
    # Not CoordGen, which can take minutes over one ring of 40 atoms.
    rdDepictor.Compute2DCoords(molecule, useRingTemplates=True)
    rdDepictor.StraightenDepiction(molecule)
    _set_apart(molecule)
    canvas = rdMolDraw2D.MolDraw2DSVG(-1, -1, noFreetype=True)
    options: Any = canvas.drawOptions()
    options.clearBackground, options.singleColourBonds = False, True
    options.bondLineWidth, options.scalingFactor, options.fixedFontSize = 1.3, 16, 12
    options.padding, options.additionalAtomLabelPadding = 0.02, 0.1
    options.updateAtomPalette({n: tuple(c / 255 for c in bytes.fromhex(rgb)) for n, rgb in _COLOURS.items()})
    canvas.DrawMolecule(molecule)
    canvas.FinishDrawing()
    return canvas.GetDrawingText()


def _set_apart(molecule: Chem.Mol) -> None:
    """RDKit packs a salt's parts so closely that their labels overlap. Put them in columns, the largest first."""
    conformer = molecule.GetConformer()
    positions = conformer.GetPositions()
    left = right = top = 0.0
    tallest = _GAP
    for atoms in map(list, sorted(Chem.GetMolFrags(molecule), key=len, reverse=True)):
        corner, (width, height, _) = positions[atoms].min(axis=0), np.ptp(positions[atoms], axis=0)
        if right and (not left or top + height > tallest):
            left, top = right, 0.0
        for atom in atoms:
            conformer.SetAtomPosition(atom, (positions[atom] - corner + (left, top, 0)).tolist())
        right, top, tallest = max(right, left + width + _GAP), top + height + _GAP / 2, max(tallest, height)


def _compact(svg: str) -> Markup:
    """Merge the paths that look alike, and leave to the style sheet what all drawings share."""
    root = etree.fromstring(svg.encode())
    paths: dict[str, str] = defaultdict(str)
    labels: dict[str, str] = defaultdict(str)
    for element in root.iter("{*}path", "{*}text"):
        style = dict(_STYLE_RULE.findall(element.get("style")))
        if outline := element.get("d"):
            look = f'fill="{style["fill"]}" stroke="{style["stroke"]}"'
            look += (
                f' stroke-width="{style["stroke-width"]}" stroke-dasharray="{style.get("stroke-dasharray", "none")}"'
            )
            paths[look] += _SPACE_BY_COMMAND.sub(r"\1", outline)
        else:
            look = f'fill="{style["fill"]}" font-size="{style["font-size"]}"'
            labels[look] += f'<text x="{element.get("x")}" y="{element.get("y")}">{escape(element.text or "")}</text>'
    parts = [f'<path {look} d="{outline}"/>' for look, outline in paths.items()]
    parts += [f"<g {look}>{texts}</g>" for look, texts in labels.items()]
    size = f'width="{root.get("width")}" height="{root.get("height")}" viewBox="{root.get("viewBox")}"'
    return Markup(f'<svg {size} aria-hidden="true">{"".join(parts)}</svg>')
