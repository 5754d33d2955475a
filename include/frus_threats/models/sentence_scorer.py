"""A stored model's probabilities for sentences. It splits no text, so a change to a reader scores no volume again."""

import numpy as np

from frus_threats.errors import FrusError
from frus_threats.models import registry
from frus_threats.models.encoder.cache import OutputCache
from frus_threats.models.linear import features
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store
from frus_threats.store.datasets import IN_USE

# A construct that is a special case of another never outscores it.
WITHIN = {"danger": "threat"}


class SentenceScorer:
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

    def trained(self, construct: str) -> np.ndarray:
        """The keys of the fingerprints that its classifier has learnt from."""
        return self._classifiers[construct].trained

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
