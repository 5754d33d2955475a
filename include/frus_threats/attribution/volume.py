"""A volume's rows of the tables of who fears whom."""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from frus_threats.attribution.candidates import CANDIDATES, Case, cases
from frus_threats.attribution.reading import Reading, read_volume
from frus_threats.attribution.stages import probabilities
from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.store import parquet
from frus_threats.store.query import exact_sum
from frus_threats.tables.attributions import DOMAINS, LEAST_PAIR_PROBABILITY, LEAST_SCORE

# Sentences whose features are in memory together.
_CHUNK = 4000
_CORRECTED = "(FROM attribution_labels WHERE coder_kind = 'person')"
_WANTED = f"""
    SELECT document, list((position, probability)) FROM scores ANTI JOIN {_CORRECTED} USING (volume, document, position)
    WHERE construct = 'threat' AND probability >= {LEAST_SCORE}
    GROUP BY document
"""
_SURE = f"""
    SELECT volume, document, position, perceiver, source, domain, 1::FLOAT AS probability
    FROM {_CORRECTED} SEMI JOIN voices USING (volume, document, position)
"""
_ATTRIBUTIONS = f"""
    FROM likeliest UNION ALL
    SELECT * EXCLUDE (probability), probability, probability, probability, probability, 'user' FROM ({_SURE})
    ORDER BY document, position
"""
_PAIRS = f"FROM likely UNION ALL SELECT * EXCLUDE (domain) FROM ({_SURE}) ORDER BY ALL"
_POOLED = f"""
    SELECT volume, document, perceiver, source,
        {exact_sum("pairs.probability::DOUBLE * scores.probability")} AS expected
    FROM pairs JOIN scores USING (volume, document, position)
    WHERE construct = 'threat'
    GROUP BY ALL ORDER BY ALL
"""


@garbage_collection_paused()
def attribute_volume(files: DuckDBPyConnection, volume: str, encoder_threads: int) -> dict[str, pa.Table]:
    """From a connection to one volume's text, voices, scores and labels. With no threads, no encoder is used."""
    reading = read_volume(files)
    wanted = {document: dict(scores) for document, scores in files.sql(_WANTED).fetchall()}
    likeliest, likely = ([parquet.conform(name, [])] for name in ("attributions", "pair_probabilities"))
    for chunk in batched(cases(reading, wanted), _CHUNK, strict=False):
        scores = np.array([wanted[case.document][case.position] for case in chunk])
        best, pairs = _answers(volume, chunk, *probabilities(chunk, scores, encoder_threads))
        likeliest.append(parquet.conform("attributions", best))
        likely.append(parquet.conform("pair_probabilities", pairs))
        # Or it would stay in memory while the next one is made.
        del chunk
    files.register("likeliest", pa.concat_tables(likeliest))
    files.register("likely", pa.concat_tables(likely))
    files.register("pairs", pairs := files.sql(_PAIRS).to_arrow_table())
    return {
        "attributions": files.sql(_ATTRIBUTIONS).to_arrow_table(),
        "pair_probabilities": pairs,
        "pair_scores": files.sql(_POOLED).to_arrow_table(),
        "document_actors": parquet.conform("document_actors", list(_present(volume, reading))),
    }


def _answers(volume: str, chunk: Sequence[Case], pairs: np.ndarray, domains: np.ndarray) -> tuple[pa.Table, pa.Table]:
    names = np.array([case.actors + [""] * (CANDIDATES - len(case.actors)) for case in chunk], object)
    documents, positions = np.array([case.document for case in chunk], object), [case.position for case in chunk]

    def named(rows: np.ndarray, perceivers: np.ndarray, sources: np.ndarray) -> dict[str, object]:
        keys = {"volume": [volume] * len(rows), "document": documents[rows], "position": np.take(positions, rows)}
        return keys | {"perceiver": names[rows, perceivers], "source": names[rows, sources]}

    rows = np.arange(len(chunk))
    perceiver, source = np.divmod(pairs.reshape(len(chunk), -1).argmax(1), CANDIDATES)
    best = named(rows, perceiver, source) | {
        "domain": np.array(DOMAINS, object)[domains.argmax(1)],
        "pair_probability": pairs[rows, perceiver, source],
        "perceiver_probability": pairs.sum(2)[rows, perceiver].clip(max=1),
        "source_probability": pairs.sum(1)[rows, source].clip(max=1),
        "domain_probability": domains.max(1),
        "answered_by": ["model"] * len(chunk),
    }
    kept = pairs >= LEAST_PAIR_PROBABILITY
    return pa.table(best), pa.table(named(*kept.nonzero()) | {"probability": pairs[kept]})


def _present(volume: str, reading: Reading) -> Iterator[dict[str, str]]:
    for document in reading.documents:
        actors = {reading.actors[number] for number in np.unique(document.events[:, 1])}
        for actor in sorted(actors | {each.audience for each in document.sentences if each.audience}):
            yield {"volume": volume, "document": document.id, "actor": actor}
