"""What one government says to another, in a letter or in a talk, paired with the reply."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from frus_threats.measure import exchange_pairs
from frus_threats.measure.documents import scored_constructs
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.slopes import slope
from frus_threats.steps import Work
from frus_threats.store.query import exact_sum

MIN_PAIRS = 10
# Replies this many documents apart may share a crisis.
LAGS = 3

SCORES = f"""
    SELECT collection, volume, document, start AS position, construct, model_id, count(*) AS sentences,
        {exact_sum("probability")} / count(*) AS share
    FROM exchanged JOIN scores USING (volume, document, position)
    GROUP BY ALL ORDER BY construct, volume, document, position
"""
# Each reply counts once, against what was said just before it.
REPLIES = """
    WITH issued AS MATERIALIZED (FROM shares WHERE construct = 'issued')
    SELECT channel, sender_country, recipient_country, reply_volume AS volume, reply_document AS document,
        reply_position AS start, share AS issued, share > avg(share) OVER (PARTITION BY channel) AS warned, place
    FROM pairs JOIN issued USING (volume, document, position)
    WHERE last_before_reply AND adversaries AND EXISTS (
        FROM issued AS reply
        WHERE reply.volume = reply_volume AND reply.document = reply_document AND reply.position = reply_position
    )
"""
BEFORE = """
    SELECT place, share AS before FROM pairs JOIN shares USING (volume, document, position)
    WHERE construct = ? AND last_before_reply AND adversaries
"""
SENTENCES = """
    SELECT volume, document, position, channel, recipient_country, warned, place
    FROM replies JOIN exchanged USING (volume, document, start)
"""


def tables(work: Work) -> dict[str, Any]:
    effects = []
    with work.connect() as files:
        exchange_pairs.create_tables(files)
        files.execute(f"CREATE TEMP TABLE shares AS {SCORES}; CREATE TEMP TABLE replies AS {REPLIES}")
        if len(replies := files.sql("FROM replies").to_arrow_table().to_pandas()) >= MIN_PAIRS:
            chosen = Chosen(files, SENTENCES)
            for names in scored_constructs(files, work.partition):
                selection = estimator_of(work, names["construct"]).select(chosen)
                before = files.execute(BEFORE, [names["construct"]]).df()
                effects += [names | row for row in _effects(replies.merge(before), selection)]
        pairs, shares = (files.sql(query).to_arrow_table() for query in ("FROM pairs ORDER BY place", "FROM shares"))
    return {"exchanges": pairs, "exchange_scores": shares, "exchange_effects": effects}


def _effects(replies: pd.DataFrame, selection: Selection) -> Iterator[dict[str, Any]]:
    # The model may err differently on replies to warnings, which more replies would not average away.
    shares = selection.by(["place", "channel", "warned"], errors_by=["channel", "warned"])
    pooled = selection.by(["channel"]).table.assign(recipient_country="all")
    by_replier = pd.concat([pooled, selection.by(["channel", "recipient_country"]).table])
    methods = by_replier.set_index(["channel", "recipient_country"])["method"]
    replies = shares.table[["place", "sentences", "estimate"]].merge(replies, "left")
    for channel, pairs in replies.groupby("channel"):
        for replier, own in [("all", pairs), *pairs.groupby("recipient_country")]:
            if len(own) < MIN_PAIRS:
                continue
            # Sides differ in style, so replies are compared only with the same side's replies to the same other.
            directions, documents = (
                own.groupby(columns, sort=False).ngroup().to_numpy()
                for columns in (["sender_country", "recipient_country"], ["volume", "document"])
            )
            outcome, sentences = own["estimate"].to_numpy(), own["sentences"].to_numpy()
            for adjusted, causes in ((False, ["issued"]), (True, ["issued", "before"])):
                found = slope(outcome, own[causes].to_numpy(), sentences, directions, LAGS, documents)
                if not found:
                    continue
                weights = np.zeros(len(replies))
                weights[own.index] = found.weights
                [measured] = shares.combine(weights).to_dict("records")
                # Replies differ for reasons of their own, and each one's share is also measured with error.
                half = np.hypot(found.high - found.value, np.nan_to_num(measured["high"] - measured["estimate"]))
                yield {
                    **{"channel": channel, "replier": replier, "adjusted": adjusted, "pairs": len(own)},
                    **{"slope": found.value, "low": found.value - half, "high": found.value + half},
                    "method": methods[channel, replier],
                }
