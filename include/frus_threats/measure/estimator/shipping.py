"""Writes the default random labels' scores and covariates, with no text, so that a home can learn the shipped model's
errors from volumes that it has not loaded.

    python -m frus_threats.measure.estimator.shipping

It takes the model in use in $FRUS_HOME, which must have every labelled volume and no labels of its own.
"""

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.step import KEY, SCORES_FILE
from frus_threats.models import registry
from frus_threats.store import Store
from frus_threats.store.datasets import IN_USE

COLUMNS = [*KEY, "value", "probability", "inclusion_probability", *terms.COVARIATES]
ROWS = f"""
    SELECT construct, {", ".join(COLUMNS)} FROM error_labels WHERE standard = 'everyone' AND corrects
    ORDER BY construct, volume, document, fingerprint
"""


def ship_scores(store: Store) -> int:
    """Replaces the rows of the same kind of model, cascade or linear, and gives the number written."""
    model = registry.model_at(store, IN_USE)
    with store.connect() as files:
        rows = files.sql(ROWS).to_arrow_table().to_pandas()
        if files.sql("FROM label_history LIMIT 1").fetchall():
            raise FrusError(f"{store.home} has labels of its own, which must not be shipped as default ones.")
    if model is None or rows.empty:
        raise FrusError(f"{store.home} has no error model yet. Start with: frus-threats run")
    stage, file = model.key.partition("-")[0], store.settings.default_labels / SCORES_FILE
    rows = rows[COLUMNS].assign(stage=stage, classifier=rows["construct"].map(model.info["classifiers"]))
    kept = [pd.read_parquet(file, filters=[("stage", "!=", stage)])] if file.exists() else []
    file.parent.mkdir(exist_ok=True)
    pd.concat([*kept, rows]).to_parquet(file, index=False, compression="zstd")
    return len(rows)


if __name__ == "__main__":
    print(f"Wrote {ship_scores(Store()):,} rows.")
