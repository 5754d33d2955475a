"""The share of sentences that show a construct in each period, corrected where the labels allow."""

from typing import Any

import numpy as np
import pandas as pd

from frus_threats.measure.documents import dated_within, period_starts, scored_documents
from frus_threats.measure.rates import (
    MIN_EFFECTIVE_LABELS,
    MIN_LABELS,
    MIN_POSITIVES,
    corrected_rate,
    effective_labels,
    labels_only_rate,
)
from frus_threats.measure.validation_sample import ValidationSample, read_validation_sample
from frus_threats.steps import Work

GRAINS = ("week", "month", "quarter", "year")
# A few sentences that entered a sampled document after the draw, such as its author's footnotes, are corrected as the
# rest are. That is off by at most their share, times the difference in the model's error on them.
MIN_FRAME_SHARE = 0.98


def tables(work: Work) -> dict[str, Any]:
    rows = []
    with work.connect() as files:
        for names, documents in scored_documents(files, work.partition):
            sample = read_validation_sample(work, names["construct"])
            rows += [{**names, **row} for row in series(documents, sample)]
    return {"series": rows}


def series(documents: pd.DataFrame, sample: ValidationSample) -> list[dict[str, Any]]:
    documents = documents.dropna(subset="date").merge(sample.documents, how="left", on=["volume", "document"])
    documents["framed"] = (
        documents["sentences"].sub(documents["left_out"]).where(documents["inclusion_probability"] > 0, 0)
    )
    rows = []
    for grain in GRAINS:
        dated = dated_within(documents, grain)
        labels = sample.labels.merge(dated[["volume", "document", "date"]])
        design = dated[["sentences", "inclusion_probability"]].to_numpy(float)
        periods = dated.assign(period=period_starts(dated["date"], grain))
        by_period = periods.groupby("period")
        totals = by_period[["sentences", "flagged", "expected", "framed", "predicted"]].sum()
        totals["documents"] = by_period.size()
        volumes = periods[["period", "volume"]].drop_duplicates().sort_values("volume")
        totals["volumes"] = volumes.groupby("period")["volume"].agg(" ".join)
        drawn = dict(list(labels.groupby(period_starts(labels["date"], grain))))
        members = by_period.indices
        rows += [
            {"grain": grain, **_row(period, design[members[period.Index]], drawn.get(period.Index))}
            for period in totals.itertuples()
        ]
    return rows


def _row(period: Any, design: np.ndarray, labels: pd.DataFrame | None) -> dict[str, Any]:
    coders = set() if labels is None else set(labels["coder_kind"])
    row = {
        "period": period.Index.date(),
        "sentences": period.sentences,
        "documents": period.documents,
        "volumes": period.volumes,
        "flagged": period.flagged,
        "mean_probability": period.expected / period.sentences,
        "frame_share": period.framed / period.sentences,
        "labels": 0 if labels is None else len(labels),
        "positives": 0 if labels is None else int(labels["value"].sum()),
        "labelled_by": "both" if len(coders) > 1 else min(coders, default=None),
    }
    reason = _why_uncorrected(period, design, row["labels"], row["positives"])
    if reason or labels is None:
        return {**row, "method": "uncorrected", "reason": reason, "estimate": row["mean_probability"]}
    values, predictions, inclusion = labels[["value", "prediction", "inclusion_probability"]].to_numpy(np.float64).T
    rate = corrected_rate(values, predictions, inclusion, period.predicted / period.sentences)
    alone = labels_only_rate(values, inclusion)
    return {
        **row,
        "method": "corrected",
        "estimate": rate.estimate,
        "low": rate.low,
        "high": rate.high,
        "labels_only_low": alone.low,
        "labels_only_high": alone.high,
    }


def _why_uncorrected(period: Any, design: np.ndarray, labels: int, positives: int) -> str | None:
    if not (design[:, 1] > 0).all() or period.framed < MIN_FRAME_SHARE * period.sentences:
        return "not every sentence could have been drawn"
    if labels < MIN_LABELS:
        return f"fewer than {MIN_LABELS} random labels"
    if positives < MIN_POSITIVES:
        return f"fewer than {MIN_POSITIVES} positive labels"
    if effective_labels(*design.T) < MIN_EFFECTIVE_LABELS:
        return "part of the period was sampled too thinly"
    return None
