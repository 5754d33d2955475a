"""A second reading of a TEI file, with expat alone, to check the reader against."""

import re
from collections import defaultdict
from xml.parsers import expat


def letters(text):
    return re.sub(r"[\s|]+", "", text)


def read_with_expat(content, sections=()):
    """For each document and each of `sections`: its characters outside notes, in order, and those in notes, sorted."""
    text, notes = defaultdict(list), defaultdict(list)
    stack = [(None, False)]

    def start(tag, attributes):
        document, in_note = stack[-1]
        if tag == "div" and (attributes.get("type") == "document" or attributes.get("xml:id") in sections):
            document = attributes.get("xml:id", document)
        stack.append((document, in_note or tag in ("note", "uh-oh") or attributes.get("type") == "margin"))

    def characters(data):
        document, in_note = stack[-1]
        if document:
            (notes if in_note else text)[document].append(data)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.Parse(content, True)
    return {key: (letters("".join(text[key])), sorted(letters("".join(notes[key])))) for key in text}


def as_read(volume):
    """The same, from the product's reading."""

    def joined(document, footnotes):
        return letters("".join(p.text for p in document.paragraphs if (p.role == "footnote") == footnotes))

    return {document.id: (joined(document, False), sorted(joined(document, True))) for document in volume.documents}
