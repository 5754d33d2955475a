"""From a filter and groups to the two queries that the estimator takes.

Only a likely threat has a perceiver, a source and a domain, so choosing sentences by those would choose on the outcome.
They say which threats count, and never which sentences the share is of.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from frus_threats.errors import FrusError
from frus_threats.measure.pair_weights import attributed
from frus_threats.questions.columns import ATTRIBUTION, SENTENCE, column_names, joins, sentences_query
from frus_threats.questions.expressions import Expression, first_lines

# Only the likeliest domain has its probability stored. The others share the rest, as often as each is the likeliest.
DOMAINS = f"""
    WITH usual AS (SELECT domain, count(*) AS times, sum(count(*)) OVER () AS total FROM attributions GROUP BY domain)
    SELECT {SENTENCE}, other.domain, CASE WHEN other.domain = own.domain THEN domain_probability
        ELSE (1 - domain_probability) * other.times / (own.total - own.times) END AS chance
    FROM attributions JOIN usual AS own USING (domain), usual AS other"""
# By whether the pair is asked about, and the domain.
ANSWERS = {
    (True, False): f"SELECT {SENTENCE}, perceiver, source, NULL::VARCHAR, probability FROM pair_probabilities",
    (False, True): f"SELECT {SENTENCE}, NULL::VARCHAR, NULL::VARCHAR, domain, chance FROM ({DOMAINS})",
    (True, True): f"""SELECT {SENTENCE}, perceiver, source, domain, probability * chance
        FROM pair_probabilities JOIN ({DOMAINS}) USING ({SENTENCE})""",
}


def is_attribution(expression: Expression) -> bool:
    return not expression.columns.isdisjoint(ATTRIBUTION)


@dataclass
class Queries:
    files: duckdb.DuckDBPyConnection
    collection: str | None
    conditions: Sequence[Expression]
    # By the name of their column in the queries.
    groups: dict[str, Expression]

    def __post_init__(self) -> None:
        self.expressions = [*self.conditions, *self.groups.values()]
        self.named = {name for each in self.expressions for name in each.all_columns}
        self.joins = joins(self.files)
        self.rows = sentences_query(self.joins, self.named, self.collection)
        self.has_attributions = any(map(is_attribution, self.expressions))

    def tables(self) -> set[str]:
        """The tables of sentences that it takes columns from."""
        joined = {join.table for join in self.joins if join.key == SENTENCE and self.named & join.columns.keys()}
        return joined | ({"attributions"} if self.has_attributions else set())

    def check(self) -> None:
        """Tries each expression by itself, so that an error names the one at fault."""
        unknown = ", ".join(f"NULL::VARCHAR AS {name}" for name in ATTRIBUTION)
        rows = f"(SELECT *, {unknown} FROM ({self.rows})) AS sentence"
        for each in self.expressions:
            try:
                kind = str(self.files.sql(f"SELECT {each.sql}, sentence.position FROM {rows}").types[0])
            except (duckdb.BinderException, duckdb.CatalogException, duckdb.ConversionException) as error:
                raise FrusError(self._explained(each, error)) from None
            if each in self.conditions and kind != "BOOLEAN":
                raise FrusError(f"{each.given} must be true or false, as year >= 1961 is. It gives {kind}.")
            if kind.endswith(("]", ")")) and not kind.startswith(("DECIMAL", "ENUM")):
                raise FrusError(f"{each.given} gives several values. For a group for each in a list, use unnest(...).")

    def sentences(self) -> str:
        """The sentences that the shares are of."""
        groups = {name: each for name, each in self.groups.items() if not is_attribution(each)}
        conditions = [each for each in self.conditions if not is_attribution(each)]
        return f"SELECT {_listed(groups)} FROM ({self.rows}) AS sentence WHERE {_all(conditions)}"

    def weights(self, *, people_only: bool) -> str | None:
        """Each sentence's chances of counting if it is a threat, and whether it counts by its attribution label."""
        if not self.has_attributions:
            return None
        groups = {name: each for name, each in self.groups.items() if is_attribution(each)}
        conditions = [*filter(is_attribution, self.conditions)]
        used = {name for each in (*groups.values(), *conditions) for name in each.all_columns}
        answers = f"""(
            SELECT *, false FROM ({ANSWERS[bool(used & {"perceiver", "source"}), "domain" in used]})
            UNION ALL SELECT {SENTENCE}, perceiver, source, domain, 0, true FROM ({attributed(people_only)})
        ) AS answers({SENTENCE}, perceiver, source, domain, "#weight", "#label")"""
        # Only an expression that also names other columns needs those, and most do not.
        if used & {*column_names(self.joins)} - {*ATTRIBUTION}:
            answers += f" JOIN ({self.rows}) USING ({SENTENCE})"
        # A document can be in several collections.
        return f"""
            SELECT {", ".join([SENTENCE, *groups])}, "#weight" AS weight, "#label" AS member
            FROM (
                SELECT {"DISTINCT" * ("collection" in self.named)} {_listed(groups)}, "#weight", "#label", perceiver,
                    source, domain
                FROM (FROM {answers}) AS sentence WHERE {_all(conditions)}
            )"""

    def _explained(self, expression: Expression, error: duckdb.Error) -> str:
        known, message = column_names(self.joins), first_lines(error)
        if "Referenced" in message and (unknown := sorted(expression.columns - set(known))):
            return (
                f"{expression.given}: there is no column {unknown[0]!r}. Text goes in single quotes: "
                f"kind = 'telegram'. The columns are {', '.join(known)}."
            )
        if "GROUP BY" in message:
            return f"{expression.given} must have a value for each sentence, and not add them up."
        return f"{expression.given}: {message}"


def _listed(groups: dict[str, Expression]) -> str:
    return ", ".join([SENTENCE, *(f"{each.sql} AS {name}" for name, each in groups.items())])


def _all(conditions: Sequence[Expression]) -> str:
    return " AND ".join(each.sql for each in conditions) or "true"
