"""How the estimator shares each threat out among the pairs."""

PAIR = ["perceiver", "source"]


def attributed(people_only: bool = False) -> str:
    """SQL for the sentences whose pair a label gives."""
    return "FROM attribution_labels" + " WHERE coder_kind = 'person'" * people_only


def pair_weights(wanted: str) -> str:
    """SQL for each sentence's pairs, if they match `wanted`, which is a table and its USING clause.

    The pair that a sentence's label names has another row, with a true `member`.
    """
    return f"""
        FROM (
            SELECT volume, document, position, perceiver, source, probability AS weight, false AS member
            FROM pair_probabilities
            UNION ALL SELECT volume, document, position, perceiver, source, 0, true FROM ({attributed()})
        ) SEMI JOIN {wanted}
    """
