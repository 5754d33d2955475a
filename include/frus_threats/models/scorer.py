"""Scoring any text with a stored model."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from frus_threats.corpus.paragraphs import paragraphs
from frus_threats.corpus.sentences import split
from frus_threats.errors import FrusError
from frus_threats.models import registry
from frus_threats.models.encoder.cache import OutputCache
from frus_threats.models.linear import features
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store
from frus_threats.store.datasets import IN_USE

# A construct that is a special case of another never outscores it.
WITHIN = {"danger": "threat"}
CHUNK = 20_000


class Scorer:
    """The model in use, or another stored one. Before any run, the shipped model.

    >>> Scorer().score(["They may close the corridors by force."])
    """

    def __init__(self, store: Store | None = None, model_id: str | None = None) -> None:
        store = store or Store()
        model = registry.stored_models(store).get(model_id) if model_id else registry.model_at(store, IN_USE)
        if model:
            self.model_id, stored = model.key, model.info["classifiers"]
            self._classifiers = {name: registry.load_classifier(store, each) for name, each in stored.items()}
        elif not model_id or model_id == shipped.model_id():
            self.model_id, constructs = shipped.model_id(), shipped.manifest()["constructs"]
            self._classifiers = {name: shipped.classifier(name, "cascade") for name in constructs}
        else:
            raise FrusError(f"{store.home} has no model {model_id!r}.")
        self._outputs = OutputCache(store)

    @property
    def constructs(self) -> list[str]:
        return list(self._classifiers)

    def score(self, texts: Iterable[str]) -> pd.DataFrame:
        """A row for each text: `text`, a probability for each construct, `model_id`, `sentences`, and shares.

        A text of several sentences gets the highest of their probabilities, and an empty one gets none.
        `<construct>_share` is their mean: the share of the text's sentences that are expected to be of that kind.
        """
        column = pd.Series([texts] if isinstance(texts, str) else list(texts), dtype="str", name="text")
        return self._summary(column, column.fillna("").astype(object).map(_sentences).explode().dropna())

    def score_document(self, document: str) -> pd.DataFrame:
        """The same columns, with a row for each sentence of a plain text."""
        sentences = pd.Series(_sentences(document), dtype="str", name="text")
        return self._summary(sentences, sentences)

    def _summary(self, texts: pd.Series, sentences: pd.Series) -> pd.DataFrame:
        """Each sentence has the index of its text."""
        parts = (sentences.iloc[start : start + CHUNK] for start in range(0, len(sentences) or 1, CHUNK))
        by_sentence = pd.concat(pd.DataFrame(self.probabilities(part.tolist()), part.index) for part in parts)
        by_text = by_sentence.groupby(level=0)
        highest = texts.to_frame().join(by_text.max()).assign(model_id=self.model_id)
        counts = by_text.size().reindex(texts.index, fill_value=0).rename("sentences")
        return pd.concat([highest, counts, by_text.mean().add_suffix("_share")], axis=1)

    def probabilities(self, texts: list[str], shelf: str | None = None) -> dict[str, np.ndarray]:
        """Each construct's probabilities. The encoder's outputs are kept on `shelf`, if one is named."""
        array, matrix = np.array(texts, object), features(texts)
        passed: dict[str, set[str]] = {}
        for classifier in self._classifiers.values():
            if second := classifier.second:
                passed.setdefault(second.encoder_id, set()).update(
                    array[classifier.linear.logits(matrix) >= second.cut]
                )
        # Constructs share an encoder, so it reads each sentence once for all of them.
        outputs = {
            encoder_id: dict(zip(wanted, self._outputs.of(encoder_id, list(wanted), shelf), strict=True))
            for encoder_id, wanted in passed.items()
            if wanted
        }
        found = {
            construct: classifier.probabilities(
                array, matrix, lambda encoder_id, wanted: np.array([outputs[encoder_id][text] for text in wanted])
            ).astype(np.float32)
            for construct, classifier in self._classifiers.items()
        }
        for narrow, broad in WITHIN.items():
            if narrow in found and broad in found:
                found[narrow] = np.minimum(found[narrow], found[broad])
        return found

    def predictions(self, probabilities: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Yes or no for each construct, at its stored threshold."""
        found = {name: values >= self._classifiers[name].threshold for name, values in probabilities.items()}
        for narrow, broad in WITHIN.items():
            if narrow in found and broad in found:
                found[narrow] &= found[broad]
        return found


def _sentences(text: str) -> list[str]:
    return [sentence for paragraph in paragraphs(unicodedata.normalize("NFC", text)) for sentence in split(paragraph)]
