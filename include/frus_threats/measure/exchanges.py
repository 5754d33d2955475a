"""What one government says to another, in a letter or in a talk, paired with the reply."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from scipy import sparse

from frus_threats.measure.documents import naming, scored_constructs
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.packing import packed, unpacked
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.exchange_pairs import SHARE, read_messages, with_replies
from frus_threats.measure.slopes import Regression
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Output, Work
from frus_threats.steps.by_volume import gather
from frus_threats.steps.parts import Tables
from frus_threats.store.query import open_memory

MIN_PAIRS = 10
# Replies this many documents apart may share a crisis.
LAGS = 3

# The sentences of all that may be a reply between adversaries. Whether a letter is one depends on other volumes.
CANDIDATES = """
    FROM exchanged SEMI JOIN (
        SELECT volume, document, coalesce(reply_position, 0) AS start FROM messages
        WHERE channel = 'letter' OR adversaries AND reply_position IS NOT NULL
    ) USING (volume, document, start)
"""
# Each reply counts once, against what was said just before it.
REPLIES = f"""
    WITH replies AS (
        SELECT *, issued > avg(issued) OVER (PARTITION BY channel) AS warned
        FROM (SELECT *, "{SHARE}issued" AS issued FROM answered WHERE issued IS NOT NULL)
        SEMI JOIN units USING (volume, document, start)
    )
    SELECT * EXCLUDE (volume, document, start) FROM replies JOIN units USING (volume, document, start) ORDER BY unit
"""


def measure_exchanges(work: Work) -> Output:
    def read(files: DuckDBPyConnection) -> Tables:
        messages = read_messages(files, constructs := scored_constructs(files))
        estimators = [estimator_of(work, each) for each in constructs]
        return {"messages": messages, "units": packed(Chosen(files, CANDIDATES), estimators)}

    gathered = gather(work, read)
    with open_memory(work.store.settings) as files:
        pairs = _named(with_replies(files, gathered.tables["messages"]), {"collection": work.partition})
        effects = (
            [*_effects(work, files, pairs, gathered.tables["units"])] if SHARE + "issued" in pairs.schema.names else []
        )
    # A letter's reply can be in another volume.
    is_new = pc.field("volume").isin(pa.array(gathered.read_now, pa.string())) | (pc.field("channel") == "letter")
    tables = _tables(work, pairs) | {"exchange_effects": effects}
    has_kept = len(gathered.read_now) < len(gathered.places)
    return gathered.output(tables, new_rows=_tables(work, pairs.filter(is_new)) if has_kept else {})


def _tables(work: Work, pairs: pa.Table) -> dict[str, Any]:
    rows = pairs.select(["volume", "document", "position", "sentences"])
    scores = [
        _named(rows.append_column("share", share).filter(share.is_valid()), naming(work, name.removeprefix(SHARE)))
        for name, share in zip(pairs.column_names, pairs.columns, strict=True)
        if name.startswith(SHARE)
    ]
    return {"exchanges": pairs, "exchange_scores": pa.concat_tables(scores) if scores else []}


def _named(rows: pa.Table, names: dict[str, str]) -> pa.Table:
    return pa.table(
        [*rows.columns, *(pa.repeat(name, len(rows)) for name in names.values())], [*rows.schema.names, *names]
    )


def _effects(work: Work, files: DuckDBPyConnection, pairs: pa.Table, units: pa.Table) -> Iterator[dict[str, Any]]:
    described = ["channel", "sender_country", "recipient_country", "place"]
    shares = [name for name in pairs.column_names if name.startswith(SHARE)]
    reply = {"reply_volume": "volume", "reply_document": "document", "reply_position": "start"}
    answered = pairs.select([*described, *shares, *reply]).rename_columns(reply)
    files.register("answered", answered.filter(pc.and_(pairs["last_before_reply"], pairs["adversaries"])))
    files.register("units", units.select([*reply.values()]).append_column("unit", [np.arange(len(units))]))
    found = files.sql(REPLIES).to_arrow_table()
    units = units.take(found["unit"])
    for name in (*described, "warned", *shares):
        units = units.append_column(name, found[name])
    groups, document, pooled = unpacked(units)
    replies = groups.assign(cluster=document).drop_duplicates("place").sort_values("place", ignore_index=True)
    repliers = {
        (str(channel), str(replier)): own
        for channel, rows in replies.groupby("channel")
        for replier, own in [("all", rows), *rows.groupby("recipient_country")]
        if len(own) >= MIN_PAIRS
    }
    # Sides differ in style, so replies are compared only with the same side's replies to the same other.
    directions = Grouping.of(replies, ["sender_country", "recipient_country"]).codes

    def effects(construct: str) -> list[dict[str, Any]]:
        columns = ["place", "channel", "warned", "recipient_country"]
        selection = Selection(estimator_of(work, construct), pooled[construct], columns=columns)
        return [naming(work, construct) | row for row in _slopes(selection, repliers, directions)]

    return chain.from_iterable(map_in_processes(effects, [*pooled] if repliers else [], work.store.settings.workers))


def _slopes(
    selection: Selection, repliers: dict[tuple[str, str], pd.DataFrame], directions: np.ndarray
) -> Iterator[dict[str, Any]]:
    # The model may err differently on replies to warnings, which more replies would not average away.
    shares = selection.by(["place", "channel", "warned"], errors_by=["channel", "warned"])
    pooled = selection.methods(["channel"]).assign(recipient_country="all")
    by_replier = pd.concat([pooled, selection.methods(["channel", "recipient_country"])])
    methods = by_replier.set_index(["channel", "recipient_country"])["method"].to_dict()
    found = {}
    for (channel, replier), own in repliers.items():
        rows = own.index.to_numpy()
        outcome, sentences, documents = shares.estimate[rows], shares.sentences[rows], own["cluster"].to_numpy()
        causes = np.column_stack([own[SHARE + name] for name in ("issued", selection.estimator.construct)])
        for adjusted in (False, True):
            if regression := Regression.on(causes[:, : 1 + adjusted], sentences, directions[rows], documents):
                weights = sparse.csr_array((regression.influence[0], rows, [0, len(rows)]), (1, len(directions)))
                found[channel, replier, adjusted] = regression.slope(outcome, LAGS), weights
    combined = shares.combine(sparse.vstack([weights for _, weights in found.values()])).itertuples() if found else ()
    for ((channel, replier, adjusted), (fit, _)), measured in zip(found.items(), combined, strict=True):
        # Replies differ for reasons of their own, and each one's share is also measured with error.
        half = np.hypot(fit.high - fit.value, np.nan_to_num(measured.high - measured.estimate))
        yield {
            **{"channel": channel, "replier": replier, "adjusted": adjusted, "pairs": len(repliers[channel, replier])},
            **{"slope": fit.value, "low": fit.value - half, "high": fit.value + half},
            "method": methods[channel, replier],
        }
