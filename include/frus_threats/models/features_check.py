"""Stored weights mean nothing once words are stemmed or hashed in another way. This tells whether they are."""

from functools import cache

from frus_threats.store import digest

# Every rule of the stemmer, and every way of cutting words, should have a word here.
PROBES = [
    "The U.S. envoy’s détente-minded colleagues can't deny Sino–Soviet ties; 12 of them aren't dying in 1961.",
    "Caresses, ponies, agreed, plastered, motoring, conflated, troubled, sized, hopping, falling, filing, happy skies.",
    "Relational, conditional, valency, hesitancy, digitizer, conformably, radically, differently, vilely, analogously.",
    "Vietnamization, predication, operator, feudalism, decisiveness, hopefulness, callousness, formality, sensitivity.",
    "Sensibility, triplicate, formative, formalize, electricity, electrical, hopeful, goodness, revival, allowance.",
    "Inference, airliner, gyroscopic, adjustable, defensible, irritant, replacement, dependent, adoption, communism.",
    "Activate, angularity, homologous, effective, bowdlerize, probate, cease, controlling, news, innings, archaeology.",
]


@cache
def features_digest() -> str:
    # Here, since scikit-learn would add half a second to commands that only read a model's entries.
    from frus_threats.models.linear import features

    matrix = features(PROBES)
    return digest(matrix.indices.tolist(), matrix.indptr.tolist(), matrix.data.tolist())
