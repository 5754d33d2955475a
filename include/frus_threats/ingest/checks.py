"""The checks that a volume must pass before it is published, run by Great Expectations."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from frus_threats.store import Record, Store

if TYPE_CHECKING:
    import pandas as pd


class Check(NamedTuple):
    measure: str
    allowed: float
    otherwise: Literal["failed", "warned"]
    meaning: str


# Only what no real volume shows may fail. A microfiche supplement, for one, is all empty documents.
CHECKS = {
    "unique_documents": Check("repeated_ids", 0, "failed", "count of repeated document ids"),
    "unique_sentences": Check("repeated_positions", 0, "failed", "count of repeated sentence positions"),
    "required_fields": Check("missing_fields", 0, "failed", "count of documents without an id or kind"),
    "sentence_text": Check("empty_sentences", 0, "failed", "count of sentences without text"),
    "dates_of_the_age": Check("dates_of_another_age", 0.5, "failed", "share of dates decades from the volume's"),
    "markup": Check("markup_in_text", 0.05, "failed", "share of sentences with markup in them"),
    "text_kept": Check("lost", 0.9, "failed", "share lost of the last good version's sentences or documents"),
    "titles": Check("untitled_documents", 0.05, "warned", "share of documents without a title"),
    "dated": Check("undated_documents", 0.1, "warned", "share of documents without a date"),
    "possible_dates": Check("impossible_dates", 0, "warned", "count of dates that name no real day"),
    "dates_in_range": Check("dates_outside_volume", 0.01, "warned", "share of dates over two years from the volume's"),
    "stray_markup": Check("markup_in_text", 0, "warned", "share of sentences with markup in them"),
    "empty_documents": Check("empty_documents", 0.1, "warned", "share of documents without a sentence"),
    "long_sentences": Check("long_sentences", 0.01, "warned", "share of sentences over 1,000 bytes"),
    "short_sentences": Check("short_sentences", 0.15, "warned", "share of sentences under 10 bytes"),
}


def check_volumes(store: Store, staged: list[Record], forced: Collection[str] = ()) -> dict[str, list[dict[str, Any]]]:
    """Rows of the `checks` table, by volume. One validation covers the batch, since each call costs a second."""
    if not staged:
        return {}
    with store.connect(staged) as files:
        measures = files.sql(Path(__file__).with_suffix(".sql").read_text()).df().set_index("volume").astype(float)
    for record in staged:
        # Forcing a volume is how a user says that its loss of text is real.
        before = None if record.volume in forced else store.record(record.name)
        sizes = [(record.info[size], before.info[size]) for size in ("sentences", "documents")] if before else []
        measures.loc[record.volume, "lost"] = max([0, *(1 - now / had for now, had in sizes if had)])
    measures = measures.fillna(0)
    unexpected = _validate(measures)
    return {
        volume: [
            {
                "volume": volume,
                "name": name,
                "outcome": check.otherwise if volume in unexpected[name] else "passed",
                "observed": float(measures.at[volume, check.measure]),
                "allowed": check.allowed,
            }
            for name, check in CHECKS.items()
        ]
        for volume in measures.index
    }


def describe_failures(checks: list[dict[str, Any]]) -> str:
    return " ".join(
        f"Check {row['name']} failed: {CHECKS[row['name']].meaning} is {row['observed']:.3g}, over {row['allowed']:g}."
        for row in checks
        if row["outcome"] == "failed"
    )


def _validate(measures: "pd.DataFrame") -> dict[str, set[str]]:
    """The volumes that break each check."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    suite = gx.ExpectationSuite(
        name="volumes",
        expectations=[
            gx.expectations.ExpectColumnValuesToBeBetween(column=name, min_value=0, max_value=check.allowed)
            for name, check in CHECKS.items()
        ],
    )
    asset = context.data_sources.add_pandas("staged").add_dataframe_asset("measures")
    by_check = measures.reset_index()[[check.measure for check in CHECKS.values()]].set_axis(list(CHECKS), axis=1)
    batch = asset.add_batch_definition_whole_dataframe("batch").get_batch({"dataframe": by_check})
    results = batch.validate(suite, result_format="COMPLETE").results
    return {
        result.expectation_config.kwargs["column"]: set(measures.index[result.result["unexpected_index_list"]])
        for result in results
    }
