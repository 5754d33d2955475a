"""What several test files need."""

import os
import subprocess
import sys
from pathlib import Path

from frus_threats import pipeline
from frus_threats.collections import find_collection
from frus_threats.ingest.loading import ingest_batch
from frus_threats.ingest.planning import plan_ingest
from frus_threats.ingest.steps import assign_documents, start_collection
from frus_threats.models.steps import score, train_linear
from frus_threats.publishing.database import open_read_only
from frus_threats.steps import run_step
from frus_threats.tables import TABLES

COMMAND = [sys.executable, "-m", "frus_threats.cli"]
# These hold the time or id of a run.
LOGS = {"results", "refreshes"}


def ingest(store, name, force=(), accept_loss=()):
    """Does what a collection's DAG does before it publishes. Returns the volumes that were read."""
    plan = plan_ingest(store, find_collection(store.settings, name), force, accept_loss)
    for batch in plan:
        ingest_batch(store, batch)
    start_collection(store, name)
    run_step(store, assign_documents)
    return sorted(job["volume"] for batch in plan for job in batch)


def run(store, *steps):
    """Runs some steps, and returns the last one's outcome."""
    return [run_step(store, step) for step in steps][-1]


def attach_labels(store):
    return {step.name: run_step(store, step) for step in pipeline.LABELS}["attach_labels"]


def train_and_score(store):
    attach_labels(store)
    run(store, train_linear, score)


def published_rows(database, tables=None):
    """Each table's rows in order, without the columns that hold a time or a run's id."""
    rows = {}
    with open_read_only(database) as connection:
        for name in tables or [name for name, table in TABLES.items() if not table.is_view and name not in LOGS]:
            kept = [f'"{c.name}"' for c in TABLES[name].columns if c.type != "TIMESTAMP" and c.name != "run_id"]
            rows[name] = connection.sql(f'SELECT {", ".join(kept)} FROM "{name}" ORDER BY ALL').fetchall()
    return rows


def edit_volume(store, volume, change):
    """Rewrites a volume in a folder source. Returns the XML that it had."""
    file = Path(store.settings.source) / f"{volume}.xml"
    original = file.read_text(encoding="utf-8")
    file.write_text(change(original), encoding="utf-8")
    return original


def frus_threats(home, *arguments, **environment):
    """Runs the command, as a user would."""
    usual = {"FRUS_HOME": str(home), "FRUS_SOURCE": str(home / "no source"), "FRUS_WORKERS": "2"}
    environment = {**os.environ, **usual, **environment}
    return subprocess.run([*COMMAND, *arguments], env=environment, capture_output=True, text=True, timeout=900)
