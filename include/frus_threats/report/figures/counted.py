"""The documents whose sentences a figure counts, once --where and --group have had their say."""

from collections.abc import Sequence

import pyarrow as pa

from frus_threats.errors import FrusError
from frus_threats.questions.expressions import parse
from frus_threats.questions.queries import Queries, is_attribution
from frus_threats.questions.sources import open_source
from frus_threats.report.figures.choices import Choices
from frus_threats.report.formats import group_key
from frus_threats.store import Store

COLUMNS = "volume, kind, date, date_precision"


def are_picked(choices: Choices, groups: Sequence[tuple[object, ...]]) -> list[bool]:
    """Whether --group names each group, or it is the reference of one that is named."""
    names, against = {*map(group_key, choices.groups)}, choices.question.against
    named = {group for group in groups if not names.isdisjoint(map(group_key, group))}
    # A reference differs from its group in the last --by alone.
    within = {group[:-1] for group in named if against is not None}
    return [
        group in named or (group[:-1] in within and group_key(str(group[-1])) == group_key(against)) for group in groups
    ]


def counted_documents(store: Store, choices: Choices) -> pa.Table | None:
    """Their `COLUMNS`. None if they are all those of the collection."""
    asked = choices.question
    picked = choices.groups
    if not asked.where and not picked:
        return None
    collection = asked.collection and asked.collection.lower()
    with open_source(store, collection, asked.release) as source:
        files = source.files
        conditions = [each for text in asked.where for each in parse(files, "where", text, split=True)]
        by = {f"by_{place}": parse(files, "by", text)[0] for place, text in enumerate(asked.by) if picked}
        queries = Queries(files, collection, conditions, {} if any(map(is_attribution, by.values())) else by)
        queries.check()
        source.require(queries.tables())
        found = files.sql(f"SELECT DISTINCT * EXCLUDE (position) FROM ({queries.sentences()})").to_arrow_table()
        if not found:
            raise FrusError("No sentence meets these conditions.")
        is_picked = are_picked(choices, [(*row.values(),) for row in found.select([*queries.groups]).to_pylist()])
        # A name that no group has is left for the chart to refuse, with the names that there are.
        files.register("counted", found.filter(is_picked) if any(is_picked) else found)
        return files.sql(f"SELECT {COLUMNS} FROM documents SEMI JOIN counted USING (volume, document)").to_arrow_table()
