"""Scoring any text with a stored model. It is read and split as a user's own documents are."""

from collections.abc import Iterable

import pandas as pd

from frus_threats.archives.own.tabulate import own_text_tables
from frus_threats.archives.own.texts import plain_paragraphs
from frus_threats.errors import FrusError
from frus_threats.models.sentence_scorer import SentenceScorer

CHUNK = 20_000


class Scorer(SentenceScorer):
    """The model in use, or another stored one. Before any run, the shipped model.

    >>> Scorer().score(["They may close the corridors by force."])
    """

    def score(self, texts: Iterable[str]) -> pd.DataFrame:
        """A row for each text: `text`, a probability for each construct, `model_id`, `sentences`, and shares.

        A text of several sentences gets the highest of their probabilities, and an empty one gets none.
        `<construct>_share` is their mean: the share of the text's sentences that are expected to be of that kind.
        The rows of a pandas column keep its index.
        """
        if isinstance(texts, pd.DataFrame):
            raise FrusError("Give the column that has the texts, as in frame['text'], and not the whole frame.")
        column = pd.Series([texts] if isinstance(texts, str) else list(texts), dtype="str", name="text")
        rows = self._summary(column, _sentences(map(plain_paragraphs, column.fillna(""))))
        return rows.set_axis(texts.index) if isinstance(texts, pd.Series) else rows

    def score_document(self, document: str) -> pd.DataFrame:
        """The same columns, with a row for each sentence of a plain text."""
        return self.score_paragraphs(plain_paragraphs(document))

    def score_paragraphs(self, paragraphs: list[str]) -> pd.DataFrame:
        """As `score_document`, for what a reader of `archives.own.texts` gives."""
        sentences = _sentences([paragraphs]).reset_index(drop=True)
        return self._summary(sentences, sentences)

    def _summary(self, texts: pd.Series, sentences: pd.Series) -> pd.DataFrame:
        """Each sentence has the index of its text."""
        parts = (sentences.iloc[start : start + CHUNK] for start in range(0, len(sentences) or 1, CHUNK))
        by_sentence = pd.concat(pd.DataFrame(self.probabilities(part.tolist()), part.index) for part in parts)
        by_text = by_sentence.groupby(level=0)
        highest = texts.to_frame().join(by_text.max()).assign(model_id=self.model_id)
        counts = by_text.size().reindex(texts.index, fill_value=0).rename("sentences")
        return pd.concat([highest, counts, by_text.mean().add_suffix("_share")], axis=1)


def _sentences(texts: Iterable[list[str]]) -> pd.Series:
    """From each text's paragraphs. A sentence's index is its text's number."""
    rows = own_text_tables("", {str(number): paragraphs for number, paragraphs in enumerate(texts)})["sentences"]
    return pd.Series(rows["text"].to_pylist(), rows["document"].cast("int64").to_numpy(), "str", "text")
