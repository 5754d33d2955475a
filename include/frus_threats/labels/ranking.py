"""Which sentences are worth a label, once a model has said how sure it is of each."""

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.labels.journal import KEY, SentenceKey
from frus_threats.labels.sealing import is_sealed

ROWS_AT_ONCE = 1000


def worth_labelling(rows: pa.Table, known: pa.Array, size: int) -> list[SentenceKey]:
    """Up to `size` sentences, the least `distance` from even odds first. No fingerprint is `known`, or comes twice.

    No model learns from a sealed document, so a label there would be wasted.
    """
    unknown = rows.filter(pc.invert(pc.is_in(rows["fingerprint"], known)))
    ranked = unknown.sort_by([("distance", "ascending"), ("fingerprint", "ascending")]).select(KEY)
    found: dict[str, SentenceKey] = {}
    for key in (SentenceKey(**row) for batch in ranked.to_batches(ROWS_AT_ONCE) for row in batch.to_pylist()):
        if len(found) == size:
            break
        if not is_sealed(key.volume, key.document):
            found.setdefault(key.fingerprint, key)
    return list(found.values())
