"""Pairs each letter between governments, and each side's turn in a talk, with its reply."""

from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import WRITTEN
from frus_threats.store.query import exact_sum

LONGEST_WAIT_DAYS = 90
# A paper that quotes one side and then another need not be the record of a talk between them.
MIN_TURNS = 3
# Two sides are adversaries in a volume if one is the source of this share, and this many, of the other's threats.
# Errors of attribution alone give an ally a tenth or more.
MIN_FEAR_SHARE, MIN_FEARS = 0.25, 3

LETTERS = f"""
    SELECT collection, volume, document, date, ordinal,
        sender.country AS sender_country,
        recipient.country AS recipient_country,
        row_number() OVER (ORDER BY date, volume, ordinal) AS turn
    FROM collections JOIN documents USING (volume, document)
    JOIN (FROM correspondents WHERE role = 'sender') AS sender USING (volume, document)
    JOIN (FROM correspondents WHERE role = 'recipient') AS recipient USING (volume, document)
    WHERE sender.country != recipient.country AND date IS NOT NULL
        AND coalesce(date_precision, 'day') = 'day' AND {WRITTEN}
"""
# Each sentence that is spoken in a talk, with the position at which its side took the floor.
SPOKEN = f"""
    WITH said AS MATERIALIZED (
        SELECT collection, volume, document, position, side
        FROM voices JOIN (FROM collections ANTI JOIN letters USING (volume, document)) USING (volume, document)
        WHERE cue IN ('label', 'reported', 'continued') AND audience IS NOT NULL AND side != 'unknown'
    ), spoken AS (
        SELECT collection, volume, document, position, attachment, side,
            side IS DISTINCT FROM lag(side) OVER talk AS opens
        FROM said JOIN sentences USING (volume, document, position)
        WINDOW talk AS (PARTITION BY volume, document, attachment ORDER BY position)
    )
    SELECT *, max(position) FILTER (opens) OVER (PARTITION BY volume, document ORDER BY position) AS start
    FROM spoken QUALIFY count(*) FILTER (opens) OVER (PARTITION BY volume, document, attachment) >= {MIN_TURNS}
"""
EXCHANGED = """
    SELECT collection, volume, document, position, start FROM spoken
    UNION ALL
    SELECT collection, volume, document, position, 0 FROM letters JOIN voices USING (volume, document)
"""
PAIRS = f"""
    WITH answered AS (
        SELECT letter.*, 'letter' AS channel, 0 AS position,
            reply.date - letter.date <= {LONGEST_WAIT_DAYS} AS in_time,
            if(in_time, reply.volume, NULL) AS reply_volume,
            if(in_time, reply.document, NULL) AS reply_document,
            if(in_time, 0, NULL) AS reply_position,
            if(in_time, reply.date - letter.date, NULL) AS days_to_reply,
            if(in_time, letter.turn = max(letter.turn) OVER (PARTITION BY reply.turn), NULL) AS last_before_reply
        FROM letters AS letter ASOF LEFT JOIN letters AS reply
            ON reply.sender_country = letter.recipient_country
            AND reply.recipient_country = letter.sender_country
            AND reply.turn > letter.turn
    ), turns AS (
        SELECT collection, volume, document, position, date, ordinal, 'talk' AS channel, side AS sender_country,
            coalesce(lead(side) OVER talk, lag(side) OVER talk) AS recipient_country,
            lead(position) OVER talk AS reply_position
        FROM spoken JOIN documents USING (volume, document) WHERE opens
        WINDOW talk AS (PARTITION BY volume, document, attachment ORDER BY position)
    ), both_channels AS (
        SELECT * EXCLUDE (turn, in_time) FROM answered
        UNION ALL BY NAME
        SELECT *, volume AS reply_volume, document AS reply_document, 0 AS days_to_reply, true AS last_before_reply
        FROM turns WHERE reply_position IS NOT NULL
        UNION ALL BY NAME
        FROM turns WHERE reply_position IS NULL
    ), feared AS (
        SELECT volume, perceiver, source, {exact_sum("expected")} AS threats
        FROM pair_scores JOIN collections USING (volume, document) GROUP BY volume, perceiver, source
        QUALIFY threats >= greatest({MIN_FEAR_SHARE} * sum(threats) OVER (PARTITION BY volume, perceiver), {MIN_FEARS})
    )
    SELECT *, row_number() OVER (ORDER BY date, volume, ordinal, position) AS place,
        (volume, sender_country, recipient_country) IN (
            SELECT volume, perceiver, source FROM feared UNION SELECT volume, source, perceiver FROM feared
        ) AS adversaries
    FROM both_channels
"""


def create_tables(files: DuckDBPyConnection) -> None:
    """Makes `pairs`, with the rows of `exchanges` and their `place` in time, and `exchanged`, with their sentences."""
    for name, query in (("letters", LETTERS), ("spoken", SPOKEN), ("exchanged", EXCHANGED), ("pairs", PAIRS)):
        files.execute(f"CREATE TEMP TABLE {name} AS {query}")
