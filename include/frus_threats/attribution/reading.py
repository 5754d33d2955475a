"""A volume as the model reads it: each sentence's words, voice and references, and who is named where."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from frus_threats.attribution.cues import TOPICS, cues_of
from frus_threats.attribution.references import (
    Reference,
    abbreviations,
    officials,
    parts_played,
    references_in,
    words_in,
)
from frus_threats.collections import is_own
from frus_threats.corpus.nationality import default_country, named_country
from frus_threats.tables.attributions import NON_STATE, NONE, UNKNOWN
from frus_threats.voices.names import naming

# What is counted of each actor. `alarmed` is a reference in a sentence with a word of alarm, and `leads` is a
# sentence's first, which a later "they" often means.
COUNTED = ("named", "alarmed", "acts", "suffers", "fears", "speaks", "leads")
# Answers that need no name in the text. `unknown` also stands for any actor that is not a candidate.
NAMELESS = (UNKNOWN, NONE, NON_STATE, BLOC := "Communist bloc")

_SENTENCES = """
    SELECT document, position, paragraph, text, side, audience, cue
    FROM sentences JOIN voices USING (volume, document, position) JOIN documents USING (volume, document)
    ORDER BY ordinal, document, position
"""
_DOCUMENTS = """
    SELECT document, coalesce(title, ''), coalesce(chapter, ''), coalesce(array_to_string(chapters, ' | '), ''), kind,
        coalesce(last_value(year(date) IGNORE NULLS) OVER (ORDER BY ordinal), (SELECT first_year FROM volumes)),
        (SELECT first(country) FROM correspondents c WHERE c.document = documents.document AND role = 'sender'),
        (SELECT first(country) FROM correspondents c WHERE c.document = documents.document AND role = 'recipient')
    FROM documents
"""
_PEOPLE = """
    SELECT person, country FROM correspondents UNION SELECT person, side FROM voices ORDER BY ALL
"""


class Heading(NamedTuple):
    title: str
    chapter: str
    chapters: str
    kind: str
    year: int | None
    sender: str | None
    recipient: str | None


class Sentence(NamedTuple):
    position: int
    paragraph: int
    text: str
    words: list[str]
    references: list[Reference]
    side: str
    audience: str | None
    cue: str


@dataclass
class Document:
    id: str
    heading: Heading
    sentences: list[Sentence]
    # Sentences by TOPICS.
    topics: np.ndarray
    # A row for each thing counted: the sentence, the actor's number, and the index in COUNTED.
    events: np.ndarray


@dataclass
class Reading:
    title: str
    actors: list[str]
    people: dict[str, str]
    documents: list[Document]


def read_volume(files: DuckDBPyConnection) -> Reading:
    """From a connection to one volume's corpus and voices."""
    headings = {document: Heading(*rest) for document, *rest in files.sql(_DOCUMENTS).fetchall()}
    [(volume, title, year)] = files.sql("SELECT volume, coalesce(title, ''), first_year FROM volumes").fetchall()
    listed = files.sql("SELECT person, coalesce(description, '') FROM persons").fetchall()
    met = files.sql(_PEOPLE).fetchall()
    if is_own(volume):
        # FRUS puts a surname first. A user writes "Tony Blair", or only a title.
        met = [(name if "," in name else naming(name).surname, country) for name, country in met if name]
    people = officials(
        [*((person, named_country(post, year) or default_country(post)) for person, post in listed), *met]
    )
    numbers = {actor: number for number, actor in enumerate(NAMELESS)}
    documents, named = [], Counter[str]()
    for document, rows in groupby(files.sql(_SENTENCES).fetchall(), lambda row: row[0]):
        heading = headings[document]
        sentences = list(_sentences(list(rows), heading, people, named))
        documents.append(_document(document, heading, sentences, numbers))
    return Reading(title, list(numbers), people, documents)


def _sentences(rows: list[tuple], heading: Heading, people: dict[str, str], lately: Counter[str]) -> Iterator[Sentence]:
    split = [words_in(row[3]) for row in rows]
    found = [references_in(words, heading.year, people) for words in split]
    for actor in lately:
        lately[actor] //= 2
    lately.update(
        each.actor for each in references_in(words_in(f"{heading.title} {heading.chapter}"), heading.year, {})
    )
    lately.update(each.actor for each in chain.from_iterable(found))
    short = abbreviations(lately)
    for (_, position, paragraph, text, side, audience, cue), words, references in zip(rows, split, found, strict=True):
        if "GO" in text:
            taken = {each.start for each in references}
            references += [
                Reference(short[word], start, start + 1, "name")
                for start, word in enumerate(words)
                if word in short and start not in taken
            ]
        yield Sentence(position, paragraph, text, [word.lower() for word in words], references, side, audience, cue)


def _document(document: str, heading: Heading, sentences: list[Sentence], numbers: dict[str, int]) -> Document:
    topics, events = [], []
    for row, sentence in enumerate(sentences):
        cues = {*chain.from_iterable(map(cues_of, sentence.words))}
        topics.append([topic in cues for topic in TOPICS])
        events.append((row, numbers.setdefault(sentence.side, len(numbers)), COUNTED.index("speaks")))
        if sentence.audience:
            numbers.setdefault(sentence.audience, len(numbers))
        first = min((each.start for each in sentence.references), default=0)
        for reference in sentence.references:
            parts = ["named", *parts_played(reference, sentence.words)]
            parts += ["alarmed"] * ("alarm" in cues) + ["leads"] * (reference.start == first)
            events += [(row, numbers.setdefault(reference.actor, len(numbers)), COUNTED.index(part)) for part in parts]
    return Document(document, heading, sentences, np.array(topics, np.float32), np.array(events, np.int32))
