"""The checks that a volume must pass before it is published, run by Great Expectations."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, NamedTuple

from frus_threats.collections import is_own
from frus_threats.steps.checks import validate
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CorpusInfo


class Check(NamedTuple):
    measure: str
    allowed: float
    otherwise: Literal["failed", "warned"]
    meaning: str


SIZES: tuple[Literal["documents", "sentences"], ...] = ("documents", "sentences")
REMEDIES = {"text_kept": " If the loss is right, accept it with `frus-threats run --accept-loss {volume}`."}
# Only what no real volume shows may fail. A microfiche supplement, for one, is all empty documents.
CHECKS = {
    "unique_documents": Check("repeated_ids", 0, "failed", "count of repeated document ids"),
    "unique_sentences": Check("repeated_positions", 0, "failed", "count of repeated sentence positions"),
    "required_fields": Check("missing_fields", 0, "failed", "count of documents without an id or kind"),
    "sentence_text": Check("empty_sentences", 0, "failed", "count of sentences without text"),
    "dates_of_the_age": Check("dates_of_another_age", 0.5, "failed", "share of dates decades from the volume's"),
    "markup": Check("markup_in_text", 0.05, "failed", "share of sentences with markup in them"),
    "text_kept": Check("lost", 0.1, "failed", "share lost of the last good version's sentences or documents"),
    "documents_kept": Check("lost_documents", 0, "warned", "share lost of the last good version's documents"),
    "titles": Check("untitled_documents", 0.05, "warned", "share of documents without a title"),
    "dated": Check("undated_documents", 0.1, "warned", "share of documents without a date"),
    "possible_dates": Check("impossible_dates", 0, "warned", "count of dates that name no real day"),
    "dates_in_range": Check("dates_outside_volume", 0.01, "warned", "share of dates over two years from the volume's"),
    "stray_markup": Check("markup_in_text", 0, "warned", "share of sentences with markup in them"),
    "empty_documents": Check("empty_documents", 0.1, "warned", "share of documents without a sentence"),
    "long_sentences": Check("long_sentences", 0.01, "warned", "share of sentences over 1,000 bytes"),
    "short_sentences": Check("short_sentences", 0.15, "warned", "share of sentences under 10 bytes"),
}


def check_volumes(
    store: Store, staged: list[Record[CorpusInfo]], may_shrink: Collection[str] = ()
) -> dict[str, list[dict[str, Any]]]:
    """Rows of the `checks` table, by volume. One validation covers the batch, since each call costs a second."""
    if not staged:
        return {}
    with store.connect(staged) as files:
        measures = files.sql(Path(__file__).with_suffix(".sql").read_text()).df().set_index("volume").astype(float)
    for record in staged:
        before = None if record.volume in may_shrink else store.record(record.name)
        had, has = (before or record).info, record.info
        documents, sentences = (max(0, had[size] - has[size]) / max(1, had[size]) for size in SIZES)
        measures.loc[record.volume, ["lost", "lost_documents"]] = [max(documents, sentences), documents]
    measures = measures.fillna(0)
    suite = [("ExpectColumnValuesToBeBetween", {"column": name, "max_value": CHECKS[name].allowed}) for name in CHECKS]
    by_check = measures.reset_index()[[check.measure for check in CHECKS.values()]].set_axis(list(CHECKS), axis=1)
    unexpected = {name: set(measures.index[rows]) for name, rows in zip(CHECKS, validate(by_check, suite), strict=True)}
    return {
        volume: [
            {
                "volume": volume,
                "name": name,
                "outcome": _severity(name, volume) if volume in unexpected[name] else "passed",
                "observed": float(measures.at[volume, check.measure]),
                "allowed": check.allowed,
            }
            for name, check in CHECKS.items()
        ]
        for volume in measures.index
    }


def _severity(name: str, volume: str) -> str:
    """In FRUS, markup shows a reader gone wrong. A user's transcript may well have <applause> in it."""
    return "warned" if name == "markup" and is_own(volume) else CHECKS[name].otherwise


def describe_failures(checks: list[dict[str, Any]]) -> str:
    return " ".join(
        f"Check {row['name']} failed: {CHECKS[row['name']].meaning} is {row['observed']:.3g}, over {row['allowed']:g}."
        + REMEDIES.get(row["name"], "").format(**row)
        for row in checks
        if row["outcome"] == "failed"
    )
