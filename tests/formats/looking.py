"""Views of a document that are short to compare."""


def parts(document):
    return [(section.name, document.text[section.start : section.end]) for section in document.sections]


def blocks(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]
