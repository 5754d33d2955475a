"""How the estimator shares each threat out among the pairs."""

PAIR = ["perceiver", "source"]
# The sentences whose pair a label gives.
ATTRIBUTED = "FROM attribution_labels"


def pair_weights(wanted: str) -> str:
    """SQL for each sentence's pairs, if they match `wanted`, which is a table and its USING clause.

    The pair that a sentence's label names has another row, with a true `member`.
    """
    return f"""
        FROM (
            SELECT volume, document, position, perceiver, source, probability AS weight, false AS member
            FROM pair_probabilities
            UNION ALL SELECT volume, document, position, perceiver, source, 0, true FROM attribution_labels
        ) SEMI JOIN {wanted}
    """
