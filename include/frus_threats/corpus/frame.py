"""The table of sentences, and which of them are in the sampling frame."""

import re
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.brackets import has_editors_form
from frus_threats.corpus.editors import is_bracket
from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.corpus.formulae import is_close
from frus_threats.corpus.records import FRAME_VERSION, Paragraph
from frus_threats.corpus.sentences import split_spaced
from frus_threats.corpus.stems import coded_stems
from frus_threats.store.parquet import conform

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


def sentence_table(table: pa.Table, paragraphs: list[Paragraph]) -> pa.Table:
    """The sentences of a volume. `table` has a row for each of its `paragraphs`."""
    own = np.flatnonzero(pc.is_in(table["role"], pa.array(_IN_SENTENCES)).to_numpy())
    split = [split_spaced(paragraphs[index].text) for index in own.tolist()]
    sentences = list(chain.from_iterable(split))
    parent = np.repeat(own, np.fromiter(map(len, split), int))
    parents = table.drop_columns("text").take(parent)
    text = pa.array(sentences, pa.string())

    counts = pc.and_(pc.is_in(parents["role"], pa.array(_IN_FRAME)), pc.match_substring_regex(text, _ENOUGH_WORDS))
    since = np.array([paragraph.frame_since for paragraph in paragraphs], np.int32)[parent] * counts.to_numpy()
    for index in np.flatnonzero(pc.and_(counts, pc.match_substring_regex(text, _DOUBTFUL)).to_numpy()).tolist():
        since[index] = _frame_since(sentences[index], paragraphs[parent[index]])

    # Documents are in order, so a sentence's position is its distance from the first with the same code.
    codes = parents["document"].combine_chunks().dictionary_encode().indices.to_numpy()
    columns = {
        **{name: parents[name] for name in ("volume", "document", "paragraph", "attachment")},
        "position": np.arange(len(codes)) - np.searchsorted(codes, codes) + 1,
        "text": text,
        "fingerprint": list(map(fingerprint, sentences)),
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
