"""Pairs each letter between governments, and each side's turn in a talk, with its reply."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import WRITTEN
from frus_threats.store.query import exact_sum, literal, quoted

LONGEST_WAIT_DAYS = 90
# A paper that quotes one side and then another need not be the record of a talk between them.
MIN_TURNS = 3
# Two sides are adversaries in a volume if one is the source of this share, and this many, of the other's threats.
# Errors of attribution alone give an ally a tenth or more.
MIN_FEAR_SHARE, MIN_FEARS = 0.25, 3

LETTERS = f"""
    SELECT volume, document, date, ordinal, sender.country AS sender_country, recipient.country AS recipient_country
    FROM collections JOIN documents USING (volume, document)
    JOIN (FROM correspondents WHERE role = 'sender') AS sender USING (volume, document)
    JOIN (FROM correspondents WHERE role = 'recipient') AS recipient USING (volume, document)
    WHERE sender.country != recipient.country AND date IS NOT NULL
        AND coalesce(date_precision, 'day') = 'day' AND {WRITTEN}
"""
# Each sentence that is spoken in a talk, with the position at which its side took the floor.
SPOKEN = f"""
    WITH said AS MATERIALIZED (
        SELECT volume, document, position, side
        FROM voices JOIN (FROM collections ANTI JOIN letters USING (volume, document)) USING (volume, document)
        WHERE cue IN ('label', 'reported', 'continued') AND audience IS NOT NULL AND side != 'unknown'
    ), spoken AS (
        SELECT volume, document, position, attachment, side,
            side IS DISTINCT FROM lag(side) OVER talk AS opens
        FROM said JOIN sentences USING (volume, document, position)
        WINDOW talk AS (PARTITION BY volume, document, attachment ORDER BY position)
    )
    SELECT *, max(position) FILTER (opens) OVER (PARTITION BY volume, document ORDER BY position) AS start
    FROM spoken QUALIFY count(*) FILTER (opens) OVER (PARTITION BY volume, document, attachment) >= {MIN_TURNS}
"""
EXCHANGED = """
    SELECT volume, document, position, start FROM spoken
    UNION ALL
    SELECT volume, document, position, 0 FROM letters JOIN voices USING (volume, document)
"""
# A message is a letter or a turn.
MESSAGES = f"""
    WITH both_channels AS (
        SELECT *, 'letter' AS channel, 0 AS position FROM letters
        UNION ALL BY NAME
        SELECT volume, document, position, date, ordinal, 'talk' AS channel, side AS sender_country,
            coalesce(lead(side) OVER talk, lag(side) OVER talk) AS recipient_country,
            lead(position) OVER talk AS reply_position
        FROM spoken JOIN documents USING (volume, document) WHERE opens
        WINDOW talk AS (PARTITION BY volume, document, attachment ORDER BY position)
    ), feared AS (
        SELECT volume, perceiver, source, {exact_sum("expected")} AS threats
        FROM pair_scores JOIN collections USING (volume, document) GROUP BY volume, perceiver, source
        QUALIFY threats >= greatest({MIN_FEAR_SHARE} * sum(threats) OVER (PARTITION BY volume, perceiver), {MIN_FEARS})
    )
    SELECT *, (volume, sender_country, recipient_country) IN (
        SELECT volume, perceiver, source FROM feared UNION SELECT volume, source, perceiver FROM feared
    ) AS adversaries
    FROM both_channels
"""
# What the name of each construct's column of mean scores begins with.
SHARE = "share of "
SCORED = """
    FROM messages LEFT JOIN (
        SELECT volume, document, start AS position, count(*) // {constructs} AS sentences, {shares}
        FROM exchanged JOIN scores USING (volume, document, position) GROUP BY volume, document, start
    ) USING (volume, document, position)
    ORDER BY volume, document, position
"""
ANSWERED = f"""
    SELECT letter.message, reply.message AS reply, reply.date - letter.date AS days_to_reply,
        letter.place = max(letter.place) OVER (PARTITION BY reply.place) AS last_before_reply
    FROM letters AS letter ASOF JOIN letters AS reply
        ON reply.sender_country = letter.recipient_country
        AND reply.recipient_country = letter.sender_country
        AND reply.place > letter.place
    QUALIFY days_to_reply <= {LONGEST_WAIT_DAYS}
"""


def read_messages(files: DuckDBPyConnection, constructs: list[str]) -> pa.Table:
    """Those of the connection's volumes, with their scores. It leaves them in the table `messages`, and their
    sentences in `exchanged`."""
    for name, query in (("letters", LETTERS), ("spoken", SPOKEN), ("exchanged", EXCHANGED), ("messages", MESSAGES)):
        files.execute(f"CREATE TEMP TABLE {name} AS {query}")
    own = {name: f"if(construct = {literal(name)}, probability, NULL)" for name in constructs}
    shares = [f"{exact_sum(scores)} / count({scores}) AS {quoted(SHARE + name)}" for name, scores in own.items()]
    return files.sql(SCORED.format(shares=", ".join(shares), constructs=len(constructs))).to_arrow_table()


def with_replies(files: DuckDBPyConnection, messages: pa.Table) -> pa.Table:
    """Adds the other columns of `exchanges`, each message's `place` in time, and the row of its `reply`."""
    count = np.arange(len(messages))
    volume = pc.dictionary_encode(messages["volume"]).combine_chunks().indices.to_numpy()
    day = messages["date"].cast(pa.int32()).fill_null(2**31 - 1).to_numpy()
    place = np.empty_like(count)
    ordinal, position = messages["ordinal"].to_numpy(), messages["position"].to_numpy()
    place[np.lexsort([position, ordinal, volume, day])] = count
    # The messages are in order of document and position, so a turn's reply can be looked up by the two.
    start = ((np.diff(volume, prepend=0) != 0) | (np.diff(ordinal, prepend=0) != 0)).cumsum() << 32
    reply = np.searchsorted(start + position, start + messages["reply_position"].fill_null(0).to_numpy())

    letters = messages.select(["date", "sender_country", "recipient_country"])
    letters = letters.append_column("message", [count]).append_column("place", [place])
    files.register("letters", letters.filter(pc.equal(messages["channel"], "letter")))
    answered = files.sql(ANSWERED).fetchnumpy()
    columns = {"reply": reply, "days_to_reply": 0 * count, "last_before_reply": count >= 0}
    has_reply = messages["reply_position"].is_valid().to_numpy().copy()
    has_reply[answered["message"]] = True
    rows = messages.drop_columns("reply_position").append_column("place", [place])
    for name, values in columns.items():
        values[answered["message"]] = answered[name]
        rows = rows.append_column(name, pa.array(values, mask=~has_reply))
    for name in ("volume", "document", "position"):
        rows = rows.append_column(f"reply_{name}", rows[name].take(rows["reply"]))
    return rows
