"""The BioCreative IV CHEMDNER corpus, with its original offsets and all eight classes."""

from collections.abc import Mapping, Sequence
from os import fspath
from pathlib import Path
from typing import Any

from datasets import DownloadManager, List, Value

from hanpane.corpora.annotated import ROW_DESCRIPTION, SPAN, AnnotatedCorpus, PathName, find_file, is_url
from hanpane.corpora.publishing import Card
from hanpane.documents import Document
from hanpane.errors import InputError

PUBLISHERS_ARCHIVE = "https://biocreative.bioinformatics.udel.edu/media/store/files/2014/chemdner_corpus.tar.gz"
_SPLITS = {"train": "training", "validation": "development", "test": "evaluation"}

CARD = Card(
    title="CHEMDNER",
    description=(
        "PubMed titles and abstracts with their chemical mentions, in eight classes. The splits are the publisher's "
        f"training, development and evaluation sets. {ROW_DESCRIPTION} `text` is the title, a newline and the "
        "abstract; `sections` says where each lies."
    ),
    credit=(
        'Krallinger et al., "The CHEMDNER corpus of chemicals and drugs and its annotation principles", '
        "Journal of Cheminformatics 7 (Suppl 1), 2015. Annotated by that project's curators for BioCreative IV."
    ),
    terms="The publishers ask that you cite the paper. They state no licence, and the abstracts keep their copyright.",
    language="en",
)


class Chemdner(AnnotatedCorpus):
    """`source` is a folder, or the path or URL of the publisher's archive."""

    format = "chemdner"
    extra_features = {"sections": List({**SPAN, "name": Value("string")})}  # noqa: RUF012

    def __init__(self, source: PathName = PUBLISHERS_ARCHIVE, **kwargs: Any) -> None:
        self.source = fspath(source)
        super().__init__([self.source], **kwargs)

    def split_files(self, downloads: DownloadManager) -> Mapping[str, Sequence[Path]]:
        is_folder = not is_url(self.source) and Path(self.source).is_dir()
        folder = Path(self.source) if is_folder else self._unpack(downloads)
        try:
            return {split: [find_file(folder, f"{name}.abstracts.txt")] for split, name in _SPLITS.items()}
        except InputError as error:
            raise InputError(self.source, error.cause) from None

    def _unpack(self, downloads: DownloadManager) -> Path:
        archive = self.source if is_url(self.source) else str(Path(self.source).resolve())
        if not is_url(archive) and not Path(archive).exists():
            raise InputError(self.source, "no such file or folder")
        try:
            folder = Path(downloads.download_and_extract(archive))
        # Each transport and each kind of archive has errors of its own.
        except Exception as error:
            cause = " ".join(str(error).split())
            raise InputError(self.source, f"cannot fetch or unpack this ({type(error).__name__}: {cause})") from error
        if not folder.is_dir():
            raise InputError(self.source, "this is not a tar or zip archive")
        return folder

    def extra_fields(self, document: Document) -> dict[str, Any]:
        return {"sections": [{"start": s.start, "end": s.end, "name": s.name} for s in document.sections]}
