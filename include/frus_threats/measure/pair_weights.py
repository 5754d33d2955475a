"""How the estimator shares each threat out among the pairs."""

# Each sentence's pairs. `member` says whether its label names that pair, and is null where it has no label.
PAIR_WEIGHTS = """
    SELECT volume, document, position, pairs.perceiver, pairs.source, coalesce(probability, 0) AS weight,
        label.perceiver = pairs.perceiver AND label.source = pairs.source AS member
    FROM (
        SELECT volume, document, position, perceiver, source, probability
        FROM pair_probabilities FULL JOIN attribution_labels USING (volume, document, position, perceiver, source)
    ) AS pairs
    LEFT JOIN attribution_labels AS label USING (volume, document, position)
"""
