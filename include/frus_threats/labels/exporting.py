"""The sheets that go out: a random sample to label, and the labels there are."""

from collections.abc import Collection

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.coders import DEFAULT_CODER
from frus_threats.labels.constructs import Construct, get_construct
from frus_threats.labels.current import given_labels
from frus_threats.labels.draws import draw, least_covered, settled, whole_frame
from frus_threats.labels.journal import KEY, open_journal
from frus_threats.labels.matching import GIVEN_KEY, place_all
from frus_threats.labels.scope import find_scope
from frus_threats.store import Store

EXPORT_COLUMNS = [
    *KEY,
    *("construct", "value", "coder", "coder_kind", "sample", "stratum", "inclusion_probability"),
    *("draw", "given_at", "attached", "text", "codebook_version", "superseded", "exported_as"),
]


def sample_sheet(
    store: Store,
    construct: str,
    size: int,
    *,
    collection: str | None = None,
    volumes: Collection[str] = (),
    seed: int | None = None,
) -> tuple[pd.DataFrame, str]:
    """Records a draw. Returns its sheet, and a line on what was drawn from.

    Unless `volumes` are named, the frame is the part of the collection that random labels cover least.
    """
    definition = get_construct(store, construct)
    construct = definition.name
    scope = find_scope(store, collection)
    whole = whole_frame(store, scope, volumes)
    frame = whole if volumes else least_covered(store, whole, construct)
    with open_journal(store) as journal:
        labelled = settled(journal, construct)
    drawn = draw(store, scope, frame, size, labelled, seed=seed)
    if drawn is None:
        raise FrusError(f"There is nothing to draw: people have labelled every sentence there for {construct}.")
    sheet = blank_sheet(drawn.offered, definition)
    names = frame.volume.unique().tolist()
    summary = (
        f"Drew {len(sheet):,} of {frame.sentences.sum():,} sentences with seed {drawn.seed}, from {scope.name}: "
        f"{', '.join(names) if len(names) <= 8 else f'{len(names)} volumes'}"
        f"{', which random labels cover least' if len(frame) < len(whole) else ''}."
    )
    return sheet, summary


def blank_sheet(offered: pd.DataFrame, construct: Construct) -> pd.DataFrame:
    sheet = offered.assign(order=range(1, len(offered) + 1), construct=construct.name, label=None)
    sheet = sheet[["order", "draw", *KEY, "construct", "text", "label"]]
    return sheet.assign(codebook_version=construct.codebook_version)


def export_sheet(store: Store, construct: str | None = None, *, with_defaults: bool = True) -> pd.DataFrame:
    """Each coder's current labels, up to the last answer, in the form that `import_labels` takes back."""
    with open_journal(store) as journal:
        labels = given_labels(store, journal, with_superseded=True)
    if construct:
        labels = labels[labels.construct == get_construct(store, construct, even_if_retired=True).name]
    if not with_defaults:
        labels = labels[labels.coder != DEFAULT_CODER]
    found = place_all(store, labels, ["text"])[[*GIVEN_KEY, "text"]].rename(columns={"text": "loaded_text"})
    labels = labels.merge(found, how="left", on=GIVEN_KEY)
    return labels.assign(
        document=labels.given_document,
        attached=labels.loaded_text.notna().astype(int),
        superseded=labels.superseded.astype(int),
        text=labels.text.fillna(labels.loaded_text),
        given_at=labels.given_at.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        # By this, `import` sees that a value was edited, even in a home that does not have the label.
        exported_as=labels.value.astype("str") + " by " + labels.coder,
    )[EXPORT_COLUMNS]
