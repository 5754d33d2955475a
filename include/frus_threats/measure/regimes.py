"""The regime of each week, from calm to crisis."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from frus_threats.measure.hmm import REGIMES, Model, count_weeks
from frus_threats.measure.weeks import documents_in_weeks, gather_weeks
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Output, Work
from frus_threats.store.query import exact_sum, open_memory
from frus_threats.tables.attributions import NONE, UNKNOWN

MIN_WEEKS = 20
# A collection's leading pairs get regimes, if they have enough expected threats.
MOST_PAIRS, LEAST_THREATS = 10, 20
_PAIRS = f"""
    SELECT volume, perceiver, source, {exact_sum("pair.expected")} AS threats,
        list(ordinal) AS ordinals, list(pair.expected) AS expected
    FROM pair_scores AS pair JOIN (FROM in_weeks WHERE construct = 'threat') USING (volume, document)
    WHERE perceiver != '{UNKNOWN}' AND source NOT IN ('{NONE}', '{UNKNOWN}')
    GROUP BY ALL ORDER BY volume, perceiver, source
"""
_LEADING = f"""
    CREATE TABLE leaders AS SELECT perceiver, source, {exact_sum("threats")} AS threats FROM pairs
    GROUP BY ALL HAVING {exact_sum("pairs.threats")} >= {LEAST_THREATS}
    ORDER BY 3 DESC, perceiver, source LIMIT {MOST_PAIRS}
"""
_OF_LEADERS = """
    SELECT perceiver, source, list(place), list(expected) FROM places JOIN (
        SELECT perceiver, source, leaders.threats, volume, unnest(ordinals) AS ordinal, unnest(expected) AS expected
        FROM pairs JOIN leaders USING (perceiver, source)
    ) USING (volume, ordinal)
    GROUP BY threats, perceiver, source ORDER BY threats DESC, perceiver, source
"""


def measure_regimes(work: Work) -> Output:
    def fitted(names: dict[str, str], weeks: pd.DataFrame) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
        model = Model.fit(weeks)
        compared = () if "perceiver" in names else (Model.constant(weeks), model)
        return states(model, weeks).assign(**names), [names | _describe(each, weeks) for each in compared]

    gathered, of_constructs, of_pairs = gather_weeks(work, pairs=_PAIRS), [], []
    for names, documents in documents_in_weeks(work, gathered):
        if len(weeks := count_weeks(documents)) < MIN_WEEKS:
            continue
        of_constructs.append((names, weeks))
        if names["construct"] == "threat":
            leading = _documents_of_pairs(work, gathered.tables["pairs"], documents)
            of_pairs = [(names | pair, count_weeks(own)) for pair, own in leading]
    found = [*map_in_processes(lambda each: fitted(*each), of_constructs + of_pairs, work.store.settings.workers)]
    rows = [each for each, _ in found]
    return gathered.output(
        {
            "regimes": pd.concat(rows[: len(of_constructs)]) if of_constructs else [],
            "dyad_regimes": pd.concat(rows[len(of_constructs) :]) if of_pairs else [],
            "regime_fits": [row for _, compared in found for row in compared],
        }
    )


def _documents_of_pairs(
    work: Work, pairs: pa.Table, documents: pd.DataFrame
) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """A pair's share is of all the week's sentences, as in dyad_series."""
    sizes = documents[["date", "sentences"]]
    with open_memory(work.store.settings) as files:
        places = pa.table(documents[["volume", "ordinal"]].assign(place=np.arange(len(documents))))
        files.register("places", places).register("pairs", pairs)
        found = files.execute(_LEADING).sql(_OF_LEADERS).to_arrow_table()
    for perceiver, source, place, expected in zip(*found.columns, strict=True):
        own = sizes.assign(expected=np.bincount(place.values, expected.values, len(sizes)))
        yield {"perceiver": perceiver.as_py(), "source": source.as_py()}, own


def _describe(model: Model, weeks: pd.DataFrame) -> dict[str, Any]:
    return {
        "states": len(set(model.regimes)),
        "bic": model.bic(weeks),
        "chosen": len(model.levels) > 1,
        "week_correlation": model.week_correlation,
        "document_correlation": model.document_correlation,
        "normal_share": model.normal,
    }


def states(model: Model, weeks: pd.DataFrame) -> pd.DataFrame:
    """A row for each week and regime."""
    regimes = np.unique(model.regimes)
    member = model.regimes[:, None] == regimes
    levels = model.infer(weeks)
    smoothed, filtered = levels.smoothed @ member, levels.filtered @ member
    # The weights give a share to a regime that no week is in.
    time = levels.smoothed.sum(axis=0) + model.weights
    columns = {
        "period": weeks["period"].to_numpy()[:, None],
        "state": regimes,
        "probability": smoothed.clip(max=1),
        "filtered": filtered.clip(max=1),
        "most_likely": regimes[smoothed.argmax(axis=1), None] == regimes,
        "state_name": np.array(REGIMES)[regimes],
        "state_share": (time * model.levels) @ member / (time @ member),
    }
    return pd.DataFrame({name: np.broadcast_to(values, smoothed.shape).ravel() for name, values in columns.items()})
