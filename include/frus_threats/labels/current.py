"""Every coder's current labels, as they were given."""

import pandas as pd

from frus_threats.labels.coders import SETTLED_BY
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.frames import drawn_frames, with_design
from frus_threats.labels.journal import select
from frus_threats.labels.journal_file import Journal
from frus_threats.store import Store
from frus_threats.tables import TABLES


def given_labels(store: Store, journal: Journal, *, with_superseded: bool = False) -> pd.DataFrame:
    """The labels that are yes or no: the defaults, then users' from oldest to newest."""
    own = select(journal, "SELECT * FROM kept_labels WHERE ? OR NOT superseded ORDER BY turn", [with_superseded])
    own = own.rename(columns={"document": "given_document"})
    # Whether an answer from a draw counts as random is for the frames to say.
    own = with_design(own.assign(sample=own.queue), drawn_frames(journal))
    # A superseded label is in no sample, even if its sentence has been drawn again.
    own.loc[own.superseded, ["stratum", "inclusion_probability"]] = None
    own["sample"] = own["sample"].mask(own.superseded, own.queue.replace("random", "imported"))
    defaults = default_labels(store).rename(columns={"document": "given_document"}).assign(superseded=False)
    labels = pd.concat([defaults, own], ignore_index=True)
    return labels[TABLES["given_labels"].column_names].astype({"value": int})


def verdicts(labels: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """One label for each group. Takes labels from oldest to newest.

    The newest settlement decides. Failing one, people outrank models; then the majority decides, and then the newest.
    """
    labels = labels.drop_duplicates([*by, "coder"], keep="last")
    labels = labels.assign(person=labels.coder_kind == "person")
    labels["votes"] = labels.groupby([*by, "person", "value"], dropna=False).value.transform("size")
    labels["votes"] = labels.votes.mask(labels.coder.str.startswith(SETTLED_BY), len(labels) + 1)
    ranked = labels.sort_values(["person", "votes"], kind="stable")
    return ranked.drop_duplicates(by, keep="last").drop(columns=["person", "votes"])
