"""Runs the pipeline's steps in a child process, and kills it with SIGKILL until they are done.

usage: driver.py MODE DEPTH, with FRUS_HOME set. Prints the number of kills.

  none    no kill
  placed  one just before and one just after each file is put in place, the first time that it is
  random  20, at random moments of the work
"""

import os
import random
import signal
import sys
import time
import traceback
from contextlib import suppress
from importlib import import_module

import great_expectations  # noqa: F401  Imported once, rather than in every child.
import sklearn.linear_model  # noqa: F401
from support import ingest, run

from frus_threats import pipeline as declared
from frus_threats.collections import load_collections
from frus_threats.ingest.states import settled_key
from frus_threats.ingest.steps import assign_documents
from frus_threats.models.paper.steps import reproduce_paper
from frus_threats.models.steps import score, train_linear
from frus_threats.publishing.database import open_read_only
from frus_threats.publishing.publish import publish
from frus_threats.steps.code_hash import code_behind
from frus_threats.store import Store

STEPS = {
    "scores": [*declared.LABELS, train_linear, score],
    "everything": [step for step in declared.STEPS if step is not reproduce_paper],
}


def pipeline(store, depth):
    for name in load_collections(store.settings):
        if name != "all":
            ingest(store, name)
    publish(store)
    run(store, *STEPS[depth])
    publish(store)


def die_at_each_new_rename(seen_file):
    rename = os.replace

    def die_once(point):
        if point not in seen_file.read_text().splitlines():
            with seen_file.open("a") as file:
                file.write(point + "\n")
            os.kill(os.getpid(), signal.SIGKILL)

    def replace(source, target, **options):
        # Runs of an experiment have names of their own, which would never stop being new.
        name = os.path.dirname(target) if "/results/" in str(target) else target  # noqa: PTH120
        die_once(f"before {name}")
        rename(source, target, **options)
        die_once(f"after {name}")

    os.replace = replace


def attempt(store, mode, depth, delay=None):
    """Whether the pipeline got to its end."""
    if not (child := os.fork()):
        try:
            if mode == "placed":
                die_at_each_new_rename(store.home / "seen")
            pipeline(store, depth)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    if delay is not None:
        time.sleep(delay)
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL), f"The run after a kill failed with {code}."
    if store.settings.database.exists():
        with open_read_only(store.settings.database) as database:
            orphans = database.sql("FROM scores ANTI JOIN sentences USING (volume, document, position, fingerprint)")
            assert database.sql("FROM sentences LIMIT 1").fetchall()
            assert not orphans.fetchall()
    return code == 0


def main(mode, depth):
    store, kills = Store(), 0
    (store.home / "seen").touch()
    # Once, rather than in every child.
    settled_key("frus", "")
    for step in [assign_documents, *STEPS[depth]]:
        for module in code_behind(step.function, step.writes.tables).imports:
            import_module(module)
    if mode == "random":
        chance, longest = random.Random(7), float(os.environ.get("LONGEST_DELAY", 1))
        while kills < 20:
            if attempt(store, mode, depth, chance.uniform(0, longest)):
                # It finished in time. Make more work, of a kind that must change no row.
                for record in chance.sample(sorted(store.records("states")), 2):
                    store.remove(record)
                store.settings.database.unlink()
                longest /= 2
            else:
                kills += 1
    while not attempt(store, mode, depth):
        kills += 1
    print(kills)


if __name__ == "__main__":
    main(*sys.argv[1:])
