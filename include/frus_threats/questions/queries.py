"""From a filter and groups to the two queries that the estimator takes.

Only a likely threat has a perceiver, a source and a domain, so choosing sentences by those would choose on the outcome.
They say which threats count, and never which sentences the share is of.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa

from frus_threats.errors import FrusError
from frus_threats.measure.answers import PAIR, read_answers
from frus_threats.measure.estimator.chosen import NUMBER, SPEAKER_NAMES, Chosen
from frus_threats.measure.estimator.reading import read_rows
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.estimator.weights import Weights, in_blocks, read_weights
from frus_threats.questions.columns import ATTRIBUTION, SENTENCE, column_names, has_speakers, joins, sentences_query
from frus_threats.questions.expressions import Expression, first_lines
from frus_threats.questions.sql_trees import count_unnests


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
        return {"voices", *joined} | ({"attributions"} if self.has_attributions else set())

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
            if kind == "VARIANT":
                raise FrusError(f"{each.given} gives values of any type. Choose one, as ::VARCHAR does.")
            if kind == "INTERVAL":
                raise FrusError(
                    f"{each.given} gives a length of time. Count it, as date_diff('month', start, date) does."
                )
        # DuckDB would pair two lists item by item, and not each with each.
        of_answers = sum(count_unnests(each.tree) for each in self.groups.values() if is_attribution(each))
        of_sentences = sum(count_unnests(each.tree) for each in self.groups.values() if not is_attribution(each))
        if max(of_answers, of_sentences) > 1:
            raise FrusError("A question can use unnest only once. Test the other list, as in 'Cuba' IN mentions.")

    def sentences(self, *columns: str) -> str:
        """The sentences that the shares are of, with their groups and any further `columns`."""
        groups = {name: each for name, each in self.groups.items() if not is_attribution(each)}
        conditions = [each for each in self.conditions if not is_attribution(each)]
        return f"SELECT {_listed(groups, SENTENCE, *columns)} FROM ({self.rows}) AS sentence WHERE {_all(conditions)}"

    def chosen(self) -> Chosen:
        return Chosen(self.files, self.sentences(*(SPEAKER_NAMES if has_speakers(self.named) else ())))

    def weights(self, chosen: Chosen, stored: Stored, *, people_only: bool) -> Weights | None:
        """Each sentence's chances of counting if it is a threat, and whether it counts by its attribution label."""
        if not self.has_attributions:
            return None
        groups = {name: each for name, each in self.groups.items() if is_attribution(each)}
        conditions = [*filter(is_attribution, self.conditions)]
        used = {name for each in (*groups.values(), *conditions) for name in each.all_columns}
        known = {*column_names(self.joins)}
        on_pairs = [each for each in conditions if each.all_columns & known <= {*PAIR}]
        wanted = _all(on_pairs) if on_pairs else None
        roles = [role for role in PAIR if role in used]
        answers = read_answers(chosen, stored, roles, "domain" in used, people_only, wanted)
        self.files.register("#answers", answers.groups.assign(**{"#answer": range(len(answers.groups))}))
        # Most expressions name no other column, and need only be worked out once for each answer.
        if used.isdisjoint(known - {*ATTRIBUTION}):
            query = f'SELECT {_listed(groups, '"#answer"')} FROM "#answers" AS sentence WHERE {_all(conditions)}'
            names, new, (old,) = read_rows(self.files, query, [*groups], ['"#answer"'])
            return answers.regrouped(names, old, new)
        self.files.register("#chances", _as_rows(answers))
        # A document can be in several collections.
        query = f"""
            SELECT {", ".join([NUMBER, *groups])}, "#weight" AS weight, "#label" AS member FROM (
                SELECT {"DISTINCT" * ("collection" in self.named)}
                    {_listed(groups, NUMBER)}, "#answer", "#weight", "#label"
                FROM (
                    FROM "#chances" JOIN "#answers" USING ("#answer")
                    JOIN ({chosen.numbered(self.rows)}) USING ({NUMBER})
                ) AS sentence WHERE {_all(conditions)}
            )"""
        # A label that meets no condition has no row there, but has still said that its sentence does not count.
        return read_weights(chosen, query, [*groups])._replace(attributed=answers.attributed)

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


def _listed(groups: dict[str, Expression], *keys: str) -> str:
    return ", ".join([*keys, *(f"{each.if_settled} AS {name}" for name, each in groups.items())])


def _all(conditions: Sequence[Expression]) -> str:
    return " AND ".join(each.if_settled for each in conditions) or "true"


def _as_rows(answers: Weights) -> pa.RecordBatchReader:
    """Each sentence's stated answers, and that of its label. They can be read once."""
    columns = {NUMBER: pa.int32(), "#answer": pa.int32(), "#weight": pa.float64(), "#label": pa.bool_()}

    def batches() -> Iterator[pa.RecordBatch]:
        for sentences in in_blocks(np.arange(len(answers.attributed))):
            for is_label, rows in ((False, answers.stated(sentences)), (True, answers.members(sentences))):
                rows.sum_duplicates()
                items = rows.tocoo()
                values = [sentences[items.row], items.col, items.data * (not is_label), np.full(items.nnz, is_label)]
                yield pa.record_batch(values, pa.schema(columns))

    return pa.RecordBatchReader.from_batches(pa.schema(columns), batches())
