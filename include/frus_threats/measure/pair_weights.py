"""How the estimator shares each threat out among the pairs."""

PAIR = ["perceiver", "source"]


def pair_weights(wanted: str) -> str:
    """SQL for each sentence's pairs, if they match `wanted`, which is a table and its USING clause.

    `member` says whether the sentence's label names that pair, and is null where it has no label.
    """
    return f"""
        SELECT volume, document, position, pairs.perceiver, pairs.source, weight,
            label.perceiver = pairs.perceiver AND label.source = pairs.source AS member
        FROM (
            FROM (
                SELECT volume, document, position, perceiver, source, probability AS weight FROM pair_probabilities
                UNION ALL SELECT volume, document, position, perceiver, source, 0 FROM attribution_labels
            ) SEMI JOIN {wanted}
        ) AS pairs
        LEFT JOIN attribution_labels AS label USING (volume, document, position)
    """
