"""Deleting what we wrote and no longer need."""

from frus_threats.files import delete_old, named_like
from frus_threats.models.registry import prune_models
from frus_threats.models.shipped import files as shipped
from frus_threats.pipeline import BY_MODEL
from frus_threats.publishing.status import rows_key
from frus_threats.steps import Outcome
from frus_threats.store import Store
from frus_threats.store.datasets import PUBLISHED

LOG_SECONDS = 30 * 24 * 3600


def prune(store: Store) -> Outcome:
    """Delete old models, superseded outputs and old logs."""
    logs = named_like(store.home / "logs", r"run-\d{8}-\d{6}\.log")
    # Without our file of passwords, the folder is that of a user's own Airflow.
    if (store.home / "airflow" / "passwords.json").exists():
        logs |= named_like(store.home / "airflow" / "logs", r"run_id=.+", "dag_id=*/*/")
        logs |= named_like(store.home / "airflow" / "logs", r"\d{4}-\d\d-\d\d", "dag_processor/*/")
    models = prune_models(store, [each.writes for each in BY_MODEL], shipped.model_id())
    # Until the database has caught up, its old outputs are what tells a user's changes from our rows.
    published = PUBLISHED.get(store)
    outputs = 0 if published and published.key != rows_key(store.live()) else store.prune()
    if not (deleted := models + outputs + delete_old(logs, LOG_SECONDS)):
        return Outcome("unchanged")
    return Outcome("done", f"deleted {deleted} old outputs and logs")
