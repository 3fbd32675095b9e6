"""What happens to a document once the network has found its mentions. Each stage takes a document and gives one."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike

from hanpane.documents import Document
from hanpane.runtimes.settings import Settings
from hanpane.tagging.abbreviations import apply_definitions, find_definitions
from hanpane.tagging.repeated_names import spread_names
from hanpane.tagging.whole_brackets import close_brackets
from hanpane.tagging.whole_names import complete_names

Stage = Callable[[Document], Document]
_SHORT_FORM_TYPE = "ABBREVIATION"


def make_stages(
    settings: Settings,
    *,
    link: bool,
    index: str | PathLike[str] | None,
    threshold: float,
    two_letter_abbreviations: bool | None,
    dictionary: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
) -> list[Stage]:
    """The stages that Tagger's options ask for, in order."""
    link = link or index is not None or dictionary is not None
    own_type = _SHORT_FORM_TYPE if _SHORT_FORM_TYPE in settings.mention_types else None
    stages: list[Stage] = [close_brackets] if settings.whole_brackets else []
    if settings.whole_names:
        stages.append(complete_names)
    if settings.abbreviations or link:
        stages.append(note_definitions)
    if settings.abbreviations:
        two_letters = (
            settings.two_letter_abbreviations if two_letter_abbreviations is None else two_letter_abbreviations
        )
        stages.append(partial(spread_abbreviations, own_type, two_letters))
    if settings.repeated_names:
        stages.append(spread_names)
    if threshold:
        stages.append(partial(keep_confident, threshold))
    if link:
        from hanpane.linking.linker import Linker
        from hanpane.linking.stages import linking_stages

        linker = Linker(index)
        stages += linking_stages(linker, own_type)
        if dictionary is not None:
            from hanpane.linking.dictionary import Dictionary
            from hanpane.tagging.dictionary_stage import DictionaryStage

            return [DictionaryStage(Dictionary(dictionary, linker), stages, settings.mention_types)]
    return stages


def note_definitions(document: Document) -> Document:
    document.definitions = find_definitions(document.text) if document.mentions else []
    return document


def spread_abbreviations(type: str | None, two_letters: bool, document: Document) -> Document:
    apply_definitions(document, document.definitions, type, two_letters=two_letters)
    return document


def keep_confident(threshold: float, document: Document) -> Document:
    document.mentions = [mention for mention in document.mentions if (mention.score or 0) >= threshold]
    return document
