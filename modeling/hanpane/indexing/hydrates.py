"""Taking the water off names that state none. Registries call the heptahydrate plain "ferrous sulfate"."""

import re

from hanpane.indexing.join import Structure
from hanpane.indexing.ranks import Offer, Rank
from hanpane.indexing.readings import Readings
from hanpane.indexing.records import Compound, key_of

_HYDRATE_WORD = re.compile(r",? ?\b[a-z\d/-]*hydrated?\b", re.IGNORECASE)
WATER = re.compile(r"hydrat|hydrous|aqu[ao]|water|h2o", re.IGNORECASE)


def move_dry_names(
    names: dict[Structure, list[Offer]], by_inchikey: dict[str, Structure], readings: Readings
) -> set[str]:
    """Give such names to the anhydrous compound, which is added if no source has it. Return their keys.

    Brands and minerals' names stay with the hydrate.
    """
    moved = set()
    for structure, offers in list(names.items()):
        parts = structure.molecule.smiles.split(".") if structure.molecule and has_water(structure) else []
        if not parts or not (molecule := readings.describe(".".join(part for part in parts if part != "O"))):
            continue
        dry = by_inchikey.get(molecule.inchikey)
        stems = {key_of(_HYDRATE_WORD.sub("", offer.name)) for offer in offers if _HYDRATE_WORD.search(offer.name)}
        dry_titles = set(map(key_of, dry.titles if dry else ()))
        for offer in list(offers):
            key, read = key_of(offer.name), readings.molecule(offer.name)
            is_spelt_out = read is not None and "O" not in read.smiles.split(".")
            is_official = offer.source in ("unii", "fda") and offer.rank is Rank.TITLE
            is_stem = " " in offer.name and (key in stems or is_official)
            if WATER.search(offer.name) or offer.is_brand or not (is_spelt_out or is_stem or key in dry_titles):
                continue
            if not dry:
                dry = Structure(molecule.inchikey, molecule, records=[Compound("fda", "", [offer.name])])
                by_inchikey[molecule.inchikey], names[dry] = dry, []
            offers.remove(offer)
            names[dry].append(offer._replace(rank=min(offer.rank, Rank.PUBCHEM_TITLE) if key in stems else offer.rank))
            moved.add(key)
    return moved


def has_water(structure: Structure) -> bool:
    return structure.molecule is not None and "." in (smiles := structure.molecule.smiles) and "O" in smiles.split(".")
