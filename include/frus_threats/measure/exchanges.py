"""Letters between governments, paired with their replies."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from frus_threats.measure.documents import WRITTEN
from frus_threats.measure.slopes import slope
from frus_threats.steps import Work

LONGEST_WAIT_DAYS = 90
MIN_PAIRS = 10
# Replies this many apart may share a crisis.
LAGS = 3

PAIR = f"""
    WITH letters AS (
        SELECT collection, volume, document, date,
            sender.country AS sender_country,
            recipient.country AS recipient_country,
            row_number() OVER (ORDER BY date, volume, ordinal) AS turn
        FROM collections JOIN documents USING (volume, document)
        JOIN (FROM correspondents WHERE role = 'sender') AS sender USING (volume, document)
        JOIN (FROM correspondents WHERE role = 'recipient') AS recipient USING (volume, document)
        WHERE sender.country != recipient.country AND date IS NOT NULL
            AND coalesce(date_precision, 'day') = 'day' AND {WRITTEN}
    ), paired AS (
        SELECT letter.*,
            reply.date - letter.date <= {LONGEST_WAIT_DAYS} AS answered,
            if(answered, reply.volume, NULL) AS reply_volume,
            if(answered, reply.document, NULL) AS reply_document,
            if(answered, reply.date - letter.date, NULL) AS days_to_reply,
            reply.turn AS reply_turn
        FROM letters AS letter ASOF LEFT JOIN letters AS reply
            ON reply.sender_country = letter.recipient_country
            AND reply.recipient_country = letter.sender_country
            AND reply.turn > letter.turn
    )
    SELECT *, if(answered, turn = max(turn) OVER (PARTITION BY reply_turn), NULL) AS last_before_reply
    FROM paired ORDER BY turn
"""
# Each reply counts once, against the letter just before it.
REPLIES = """
    SELECT reply.construct, reply.model_id, sender_country, recipient_country, reply.sentences, reply.share,
        issued.share AS issued, before.share AS before
    FROM letters
    JOIN (FROM document_scores WHERE construct = 'issued') AS issued USING (volume, document)
    JOIN document_scores AS before USING (volume, document)
    JOIN document_scores AS reply
        ON reply.volume = reply_volume AND reply.document = reply_document AND reply.construct = before.construct
    WHERE last_before_reply ORDER BY reply_turn
"""


def tables(work: Work) -> dict[str, Any]:
    with work.connect() as files:
        letters = files.sql(PAIR).to_arrow_table()
        replies = files.register("letters", letters).sql(REPLIES).df()
    effects = [
        {"collection": work.partition, "construct": construct, "model_id": model, **row}
        for (construct, model), pairs in replies.groupby(["construct", "model_id"])
        for row in _effects(pairs)
    ]
    return {"exchanges": letters, "exchange_effects": effects}


def _effects(pairs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for replier, own in [("all", pairs), *pairs.groupby("recipient_country")]:
        if len(own) < MIN_PAIRS:
            continue
        # Sides differ in style, so replies are compared only with the same side's replies to the same other.
        directions = own.groupby(["sender_country", "recipient_country"]).ngroup().to_numpy()
        for adjusted, causes in ((False, ["issued"]), (True, ["issued", "before"])):
            outcome, weights = own["share"].to_numpy(), own["sentences"].to_numpy()
            if found := slope(outcome, own[causes].to_numpy(), weights, directions, LAGS):
                interval = {"slope": found.value, "low": found.low, "high": found.high}
                yield {"replier": replier, "adjusted": adjusted, "pairs": len(own), **interval}
