"""The tables of paragraphs and sentences, and which sentences are in the sampling frame."""

import re
from itertools import chain
from operator import attrgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.brackets import has_editors_form
from frus_threats.corpus.editors import is_bracket
from frus_threats.corpus.fingerprints import fingerprints
from frus_threats.corpus.formulae import is_close
from frus_threats.corpus.records import FRAME_VERSION, Paragraph
from frus_threats.corpus.sentences import split_spaced
from frus_threats.corpus.stems import coded_stems
from frus_threats.store.parquet import conform, schema

_FIELDS = {
    "attachment": "attachment",
    "role": "role",
    "footnote": "footnote",
    "text": "text",
    "footnote_offset": "offset",
}
_INHERITED = ("volume", "document", "paragraph", "attachment")
_IN_FRAME = ("body", "author_footnote")
_IN_SENTENCES = (*_IN_FRAME, "subheading", "address", "close")
_MIN_WORDS = 3
_ENOUGH_WORDS = "^" + "[^ ]+ " * (_MIN_WORDS - 1)
_ALPHANUMERIC = re.compile(r"[^\W_]")
# Arrow finds the few sentences that need a closer look: those with a bracket or a row of marks, and possible closes.
_DOUBTFUL = (
    r"\[|\* \*|\. \. |… …|(?i:etc\b|&c|servant|yours|regard|wishes|esteem|consideration|respect|sincerely|cordially"
    r"|faithfully|truly|remain,|\bgod )"
)


def text_tables(volume: str, documents: dict[str, list[Paragraph]]) -> dict[str, pa.Table]:
    """`paragraphs` and `sentences`, from each document's paragraphs."""
    paragraphs = list(chain.from_iterable(documents.values()))
    document = np.repeat(np.arange(len(documents)), np.fromiter(map(len, documents.values()), int))
    declared = schema("paragraphs")
    columns = {
        "volume": pa.repeat(volume, len(paragraphs)),
        "document": pa.array(list(documents), pa.string()).take(document),
        "paragraph": _places(document),
        **{
            name: pa.array(list(map(attrgetter(field), paragraphs)), declared.field(name).type)
            for name, field in _FIELDS.items()
        },
    }
    table = conform("paragraphs", pa.table(columns))
    return {"paragraphs": table, "sentences": _sentences(table, paragraphs, document)}


def _places(document: np.ndarray) -> np.ndarray:
    """Documents are in order, so a row's place in its document is its distance from the first of the same one."""
    return np.arange(len(document)) - np.searchsorted(document, document) + 1


def _sentences(table: pa.Table, paragraphs: list[Paragraph], document: np.ndarray) -> pa.Table:
    own = np.flatnonzero(pc.is_in(table["role"], pa.array(_IN_SENTENCES)).to_numpy())
    split = [split_spaced(paragraphs[index].text) for index in own.tolist()]
    sentences = list(chain.from_iterable(split))
    parent = np.repeat(own, np.fromiter(map(len, split), int))
    parents = table.select([*_INHERITED, "role"]).take(parent)
    text = pa.array(sentences, pa.string())

    counts = pc.and_(pc.is_in(parents["role"], pa.array(_IN_FRAME)), pc.match_substring_regex(text, _ENOUGH_WORDS))
    since = np.array([paragraph.frame_since for paragraph in paragraphs], np.int32)[parent] * counts.to_numpy()
    for index in np.flatnonzero(pc.and_(counts, pc.match_substring_regex(text, _DOUBTFUL)).to_numpy()).tolist():
        since[index] = _frame_since(sentences[index], paragraphs[parent[index]])

    columns = {
        **{name: parents[name] for name in _INHERITED},
        "position": _places(document[parent]),
        "text": text,
        "fingerprint": pa.array(fingerprints(sentences), pa.string()),
        "stems": coded_stems(text),
        "in_frame": since > 0,
        "frame_since": pa.array(since, mask=since == 0),
    }
    return conform("sentences", pa.table(columns))


def _frame_since(sentence: str, paragraph: Paragraph) -> int:
    """The first version of the frame that has the sentence, or 0 if it is outside."""
    if "[" in sentence and is_bracket(sentence):
        return FRAME_VERSION if paragraph.own_brackets and not has_editors_form(sentence) else 0
    omits = "* *" in sentence or ". . " in sentence or "… …" in sentence  # and those marks are no words
    if omits and sum(1 for word in sentence.split() if _ALPHANUMERIC.search(word)) < _MIN_WORDS:
        return 0
    return 0 if is_close(sentence) else paragraph.frame_since
