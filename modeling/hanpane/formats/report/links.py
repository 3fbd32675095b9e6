"""Where identifiers lead. Only a well-formed one becomes a link, so no text of the user's can choose an address."""

import re
from urllib.parse import quote

# source: (pattern of the rest of its identifiers, address before that rest)
_SOURCES = {
    "MESH": (r"[CD][0-9]+", "https://meshb.nlm.nih.gov/record/ui?ui="),
    "CID": (r"[0-9]+", "https://pubchem.ncbi.nlm.nih.gov/compound/"),
    "CHEBI": (r"[0-9]+", "https://www.ebi.ac.uk/chebi/CHEBI:"),
    "DRUGBANK": (r"DB[0-9]+", "https://go.drugbank.com/drugs/"),
    "CAS": (r"[0-9]+-[0-9]{2}-[0-9]", "https://commonchemistry.cas.org/detail?cas_rn="),
    "UNII": (r"[0-9A-Z]{10}", "https://precision.fda.gov/uniisearch/srs/unii/"),
    "DSSTOX": (r"DTXSID[0-9]+", "https://comptox.epa.gov/dashboard/chemical/details/"),
    "DOI": (r"10\.[0-9.]+/[!-~]+", "https://doi.org/"),
}


def address_of(identifier: str) -> str | None:
    source, _, rest = identifier.partition(":")
    if source in _SOURCES and re.fullmatch(_SOURCES[source][0], rest):
        return _SOURCES[source][1] + quote(rest)
    return None
