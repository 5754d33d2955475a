"""The share of sentences that show a construct in each period."""

import pandas as pd

from frus_threats.measure.documents import dated_within, period_starts, scored_documents
from frus_threats.measure.estimator import Estimator
from frus_threats.steps import Work

GRAINS = ("week", "month", "quarter", "year")
# Each dated sentence, with the start of its period at each grain. Null where its date is too vague for that grain.
IN_PERIODS = f"""
    SELECT volume, document, position, {", ".join(GRAINS)}
    FROM periods JOIN sentences USING (volume, document) WHERE in_frame
"""


def tables(work: Work) -> dict[str, pd.DataFrame]:
    parts = []
    with work.connect() as files:
        for names, documents in scored_documents(files, work.partition):
            if len(dated := with_periods(documents)):
                files.register("periods", dated[["volume", "document", *GRAINS]])
                selection = Estimator.load(files, names["construct"]).select(files, IN_PERIODS)
                described = pd.concat(_described(dated, grain) for grain in GRAINS)
                parts.append(selection.by_period(GRAINS).table.merge(described).assign(**names))
    return {"series": pd.concat(parts or [pd.DataFrame()])}


def with_periods(documents: pd.DataFrame) -> pd.DataFrame:
    """The dated documents, with a column for each grain."""
    dated = documents.dropna(subset="date")
    return dated.assign(**{grain: period_starts(dated_within(dated, grain)["date"], grain) for grain in GRAINS})


def _described(documents: pd.DataFrame, grain: str) -> pd.DataFrame:
    volumes = documents[[grain, "volume"]].drop_duplicates().sort_values("volume")
    described = documents.groupby(grain)[["flagged"]].sum()
    return described.assign(volumes=volumes.groupby(grain)["volume"].agg(" ".join), grain=grain).reset_index(
        names="period"
    )
