"""Records of words and their tags, as the Hub's datasets for token classification have them."""

from typing import Any

from hanpane.documents import Document
from hanpane.formats.annotated.conll import TaggedWords, parse_tag
from hanpane.formats.building import shown
from hanpane.formats.sources.source import Malformed

TOKENS_FIELD = "tokens"
TAG_FIELDS = ("ner_tags", "tags", "labels", "ner")


def from_tokens(record: dict[str, Any], document_id: str, tag_names: dict[str, list[str]], annotated: bool) -> Document:
    tokens = record[TOKENS_FIELD]
    if not all(isinstance(token, str) for token in tokens):
        raise Malformed(f'"{TOKENS_FIELD}" must be a list of strings')
    words = TaggedWords(document_id)
    tags = _tags(record, tag_names) if annotated else ["O"] * len(tokens)
    if len(tags) != len(tokens):
        raise Malformed(f"this record has {len(tokens)} tokens, but {len(tags)} tags")
    for token, tag in zip(tokens, tags, strict=True):
        if token.strip():
            # Some datasets tag each word with its type alone.
            words.add(token.strip(), *(parse_tag(tag) or ("I", tag)))
    return words.document(0)


def _tags(record: dict[str, Any], tag_names: dict[str, list[str]]) -> list[str]:
    field = next((field for field in TAG_FIELDS if isinstance(record.get(field), list)), None)
    if field is None:
        raise Malformed(f'this record has "{TOKENS_FIELD}", but no list of "{TAG_FIELDS[0]}"')
    tags, names = record[field], tag_names.get(field)
    if all(isinstance(tag, str) and tag and not tag.isdecimal() for tag in tags):
        return tags
    if not names:
        raise Malformed(
            f'"{field}" holds numbers, and the file does not say what they stand for; write the tags as strings such '
            'as "B-Chemical", or save the dataset with Dataset.to_parquet, which keeps its ClassLabel names'
        )
    if wrong := [tag for tag in tags if type(tag) is not int or not 0 <= tag < len(names)]:
        raise Malformed(f"the tag {shown(wrong[0])} is none of the {len(names)} that the file names")
    return [names[tag] for tag in tags]
