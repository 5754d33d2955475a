"""Steps of the nightly refresh that belong to no one part of the package."""

from frus_threats.collections import Collection, Entry
from frus_threats.ingest.membership import update_memberships
from frus_threats.ingest.mentions import refresh_mentions
from frus_threats.ingest.planning import Job, plan_ingest
from frus_threats.ingest.states import fail_if_set_aside, volume_states
from frus_threats.models import steps
from frus_threats.store import Store
from frus_threats.store.files import delete_old

LOGS = ("logs/*.log", "airflow/logs/dag_id=*/run_id=*", "airflow/logs/dag_processor/2*")
LOG_SECONDS = 30 * 24 * 3600


def plan_labelled(store: Store) -> list[list[Job]]:
    from frus_threats.labels.defaults import labelled_volumes

    return plan_ingest(store, Collection("labelled volumes", tuple(map(Entry, labelled_volumes(store)))))


def confirm_labelled(store: Store) -> None:
    from frus_threats.labels.defaults import labelled_volumes

    labelled = set(labelled_volumes(store))
    fail_if_set_aside(state for volume, state in volume_states(store).items() if volume in labelled)


def attach(store: Store) -> str:
    from frus_threats.labels.attach import attach_labels

    # A labelled volume that was just read again may be in a collection too.
    update_memberships(store)
    return attach_labels(store)


def index_text(store: Store) -> str:
    from frus_threats.search.index import index_volumes

    outcomes = [refresh_mentions(store), index_volumes(store)]
    return "; ".join(outcome for outcome in outcomes if not outcome.startswith("unchanged")) or "unchanged"


def serve(store: Store) -> str:
    # Ingests run beside the refresh. A volume that came after scoring was planned must not hold a model back.
    while volumes := steps.volumes_to_score(store):
        steps.score_volumes(store, volumes)
    return steps.serve(store)


def train_encoder(store: Store, quick: bool) -> str:
    if quick:
        return "skipped: a quick run trains no encoder"
    if store.settings.demo and not store.settings.encoder:
        return "skipped: the demo downloads no encoder"
    return steps.refresh_encoder(store)


def prune(store: Store) -> str:
    logs = [path for pattern in LOGS for path in store.home.glob(pattern)]
    models, deleted = steps.prune_models(store), store.prune() + delete_old(logs, LOG_SECONDS)
    return f"deleted {deleted} superseded outputs and old logs; models: {models}" if deleted else models
