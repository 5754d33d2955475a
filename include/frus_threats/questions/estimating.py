"""A share with its interval, for any sentences."""

from collections.abc import Iterable

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.measure.documents import scored_constructs
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.cells import pool, share_out
from frus_threats.measure.estimator.chosen import DOCUMENT
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.estimator.weights import Weights
from frus_threats.models.following import outdated_results
from frus_threats.parallel import side_by_side
from frus_threats.questions.answer_names import actor_conditions, check_names
from frus_threats.questions.columns import shadow_notices
from frus_threats.questions.comparing import differences
from frus_threats.questions.expressions import Expression, parse
from frus_threats.questions.queries import Queries, is_attribution
from frus_threats.questions.question import INTERVALS, Question
from frus_threats.questions.sources import Source, open_source
from frus_threats.questions.sql_trees import count_unnests
from frus_threats.store import Store, digest
from frus_threats.store.query import quiet

MAIN = ["sentences", "labels", "estimate", "low", "high"]
DETAILS = [
    "documents",
    "expected",
    "labelled_by",
    "reason",
    "design_estimate",
    "design_low",
    "design_high",
    "disagrees",
]
ATTRIBUTED_CONSTRUCTS = ("threat", "danger")


def answer(store: Store, question: Question) -> pd.DataFrame:
    """Its `attrs` hold the `provenance`, which is in each row too, and the `notices` that go with the figures. Those
    about the names of columns are also under `shadowed`."""
    if question.compare and not question.by:
        raise FrusError("--compare needs groups to compare. Add --by, as in --by \"date >= '1961-08-13'\".")
    collection = question.collection and question.collection.lower()
    with open_source(store, collection, question.release) as source:
        files = source.files
        by, held = (
            {f"{option}_{place}": parse(files, option, text)[0] for place, text in enumerate(texts)}
            for option, texts in (("by", question.by), ("holding", question.holding))
        )
        conditions = [each for text in question.where for each in parse(files, "where", text, split=True)]
        queries = Queries(files, collection, [*conditions, *actor_conditions(source, question)], by | held)
        queries.check()
        shadowed = shadow_notices(files, source.volumes, [*conditions, *by.values(), *held.values()])
        check_names(source, [*conditions, *by.values()], shadowed)
        _check_held(held.values())
        model_id = check_scored(source, question.construct)
        source.require(queries.tables())
        if queries.has_attributions and question.construct not in ATTRIBUTED_CONSTRUCTS:
            raise FrusError(f"Only {' and '.join(ATTRIBUTED_CONSTRUCTS)} have a perceiver, a source and a domain.")
        threads, cursor = store.settings.workers, quiet(files.cursor())
        estimator, chosen = side_by_side(
            lambda: Estimator.load(cursor, question.construct, question.people), queries.chosen, threads
        )
        if question.people and not estimator.can_correct:
            raise FrusError(
                f"People have given too few random labels of {question.construct} to correct to. "
                "`frus-threats labels plan --people` draws them, and the next run takes them in."
            )
        if any("collection" in each.all_columns for each in held.values()):
            _check_one_cell_each(chosen, by)
        twin = chosen.for_another_thread()
        pooling, weights = side_by_side(
            lambda: pool(estimator.scored(twin)), lambda: _weights(queries, chosen, source, question), threads
        )
        columns = [name for name in chosen.groups if question.outcomes or name not in DOCUMENT]
        selection = Selection(estimator, pooling.pooled, weights and share_out(pooling, weights), columns, threads)
        labels_hash = digest(estimator.key, source.attributions_hash) if queries.has_attributions else estimator.key
    if selection.is_empty:
        raise FrusError(" ".join(["No sentence meets these conditions.", *shadowed]))

    notices = [*(source.release.notices if source.release else ()), *shadowed]
    if not question.release and (outdated := outdated_results(store).get(question.construct)):
        notices.append(outdated)
    rows = _outcomes(selection, notices) if question.outcomes else _shares(selection, question, [*by], [*held], notices)
    provenance = {"model_id": model_id, "labels_hash": labels_hash, "corpus_hash": source.corpus_hash, "seed": "none"}
    rows = _named(rows.assign(**provenance), by)
    rows.attrs = {"provenance": provenance, "notices": notices, "shadowed": shadowed}
    return rows


def check_scored(source: Source, construct: str) -> str:
    """Returns the model's id."""
    source.require(["document_scores"])
    query = "SELECT model_id FROM document_scores WHERE construct = ? LIMIT 1"
    if not (found := source.files.execute(query, [construct]).fetchall()):
        scored = ", ".join(scored_constructs(source.files)) or "none"
        raise FrusError(
            f"No construct {construct!r} has scores. These do: {scored}. `constructs list` says what it lacks."
        )
    return found[0][0]


def _check_held(held: Iterable[Expression]) -> None:
    for each in held:
        if is_attribution(each):
            raise FrusError(f"{each.given} cannot be held fixed, as only threats have it. Use --by or --where.")
        if count_unnests(each.tree):
            raise FrusError(f"{each.given} cannot be held fixed, as a sentence can have several values or none.")


def _check_one_cell_each(chosen: Chosen, by: Iterable[str]) -> None:
    """A sentence in two cells of what is held fixed would count twice in its group."""
    groups = Grouping.of(chosen.groups, [name for name in by if name in chosen.groups])
    if ((chosen.in_unit @ groups.members.T).data > 1).any():
        raise FrusError(
            "`collection` cannot be held fixed, as some of these documents are in two. Use --by or --where."
        )


def _weights(queries: Queries, chosen: Chosen, source: Source, question: Question) -> Weights | None:
    weights = queries.weights(chosen, source.stored, people_only=question.people)
    # Pairs by period would be mostly zeros. A comparison and a regression need theirs.
    if weights and (question.compare or question.outcomes or not len(weights.groups.columns)):
        return weights.padded(chosen, list(chosen.groups.columns[0 if question.outcomes else 2 :]))
    return weights


def _shares(
    selection: Selection, question: Question, by: list[str], held: list[str], notices: list[str]
) -> pd.DataFrame:
    interval = question.interval or ("sample" if question.compare else "printed")
    table = selection.by(by, interval == "sample", errors_by=by if question.compare else None).table
    rows = table[[*by, *MAIN, "method"]]
    if question.compare:
        rows = rows.join(
            differences(selection, table[by], held, question.against, documents_as_sample=interval == "sample")
        )
    if not selection.estimator.can_correct:
        notices.append(f"These are the model's mean probabilities, with no interval: {table['reason'].iloc[0]}.")
    else:
        notices.append(INTERVALS[interval])
    if held:
        notices.append("Differences hold the covariates fixed, over the sentences under `compared`. Shares do not.")
    if question.compare and not rows["compared"].any():
        notices.append("There is no difference to give: no group has sentences that match the reference group's.")
    if disagreeing := int(table["disagrees"].sum()):
        notices.append(f"In {disagreeing} of the rows the design-based estimate disagrees. --csv shows it.")
    return rows.join(table[DETAILS]).assign(interval=interval)


def _outcomes(selection: Selection, notices: list[str]) -> pd.DataFrame:
    rows = selection.outcomes()
    in_frame = rows["inclusion_probability"] > 0
    if not in_frame.any() or not rows["labels"].any():
        raise FrusError("No random label corrects these sentences. `frus-threats labels plan` draws some.")
    if not in_frame.all():
        notices.append(f"{(~in_frame).sum():,} rows have no outcome, as no random draw could have picked from them.")
    return rows.assign(
        predicted=rows["predicted"] / rows["sentences"], outcome=(rows["outcome"] / rows["sentences"]).where(in_frame)
    )


def _named(rows: pd.DataFrame, by: dict[str, Expression]) -> pd.DataFrame:
    """Gives the groups their own names, and whole numbers their type, which a null among them takes away."""
    for column, expression in by.items():
        if expression.name in rows and not rows[expression.name].equals(rows[column]):
            raise FrusError(f"The result has a column {expression.name} already. Add `AS name` to {expression.given}.")
        if rows[column].dtype == float:
            rows[column] = rows[column].convert_dtypes()
        rows = rows.drop(columns=column) if expression.name in rows else rows.rename(columns={column: expression.name})
    return rows
