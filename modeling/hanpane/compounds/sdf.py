"""Rows with a SMILES as an SD file."""

import logging
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor

from hanpane.formats.context import on_one_line

# How the format's own lines begin. After a space, readers take them for data.
_RESERVED = re.compile(r"[$>]|M  END")
_TITLE_WIDTH = 80

logger = logging.getLogger(__name__)


def write_sdf(rows: Iterable[Mapping[str, Any]], out: IO[bytes]) -> None:
    """Write a record with 2D coordinates for each row that has a structure. Each column is a field of one line."""
    left_out = 0
    for row in rows:
        with rdBase.BlockLogs():
            if not (molecule := row["smiles"] and Chem.MolFromSmiles(row["smiles"])):
                left_out += 1
                continue
            block = _mol_block(molecule).partition("\n")[2]
        title = _as_line(row["name"])
        # The `name` field has the whole name, where the title line cannot.
        title = title if len(title) <= _TITLE_WIDTH and not title.startswith(" ") else row["inchikey"] or ""
        fields = "".join(f">  <{name}>\n{line}\n\n" for name, value in row.items() if (line := _as_line(value)))
        out.write(f"{_as_line(title)}\n{block}{fields}$$$$\n".encode())
    if left_out:
        logger.warning(
            "%s row(s) have no structure, and are not in the SDF; a .csv or .xlsx lists them", f"{left_out:,}"
        )


def _mol_block(molecule: Chem.Mol) -> str:
    """In this format the drawing is what states the stereochemistry, so it must say no more and no less."""
    for found in Chem.FindPotentialStereo(molecule):
        if found.specified == Chem.StereoSpecified.Specified and found.type == Chem.StereoType.Atom_Tetrahedral:
            molecule.SetIntProp("_MolFileChiralFlag", 1)  # Without it, registration systems read a racemate.
        elif found.specified != Chem.StereoSpecified.Specified and found.type == Chem.StereoType.Bond_Double:
            molecule.GetBondWithIdx(found.centeredOn).SetStereo(Chem.BondStereo.STEREOANY)
    rdDepictor.Compute2DCoords(molecule, useRingTemplates=True)
    return Chem.MolToMolBlock(molecule)


def _as_line(value: object) -> str:
    text = "|".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = on_one_line(text).replace("\0", " ").strip()
    return " " + text if _RESERVED.match(text) else text
