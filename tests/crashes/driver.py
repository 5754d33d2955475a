"""Runs the pipeline's steps in a child process, and kills it with SIGKILL until they are done.

usage: driver.py MODE DEPTH, with FRUS_HOME set. Prints the number of kills.

  none    no kill
  placed  one just before and one just after each file is put in place, the first time that it is
  kinds   the same, but only for the first file of each dataset, and of each type in any other folder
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
from pathlib import Path

import great_expectations  # noqa: F401  Imported once, rather than in every child.
import sklearn.linear_model  # noqa: F401
from support import ingest, run

from frus_threats import pipeline as declared
from frus_threats.collections import load_collections
from frus_threats.ingest.states import settled_key
from frus_threats.ingest.steps import assign_documents
from frus_threats.models.paper.steps import reproduce_paper
from frus_threats.models.steps import score, take_shipped_linear_stage, train_linear
from frus_threats.parallel import collect_garbage_rarely
from frus_threats.publishing.database import open_read_only
from frus_threats.publishing.publish import publish
from frus_threats.steps.code_hash import code_behind
from frus_threats.store import Store

STEPS = {
    "scores": [*declared.LABELS, train_linear, score],
    "everything": [step for step in declared.STEPS if step is not reproduce_paper],
}
# As in a quick run.
STEPS["everything"].insert(STEPS["everything"].index(train_linear), take_shipped_linear_stage)
PREFIXES = {dataset.prefix for step in STEPS["everything"] for dataset in step.outputs}


def pipeline(store, depth):
    for name in load_collections(store.settings):
        if name != "all":
            ingest(store, name)
    publish(store)
    run(store, *STEPS[depth])
    publish(store)


def file_name(path):
    # Runs of an experiment have names of their own, which would never stop being new.
    return path.parent if path.is_relative_to("records/results") else path


def file_kind(path):
    """A step is made again after each kill, so a kill for each of its files would take the square of their number."""
    if path.parts[0] != "records" or path.parts[1] == "results":
        return path.parent / f"*{path.suffix}" if path.parent.name else path
    name = path.relative_to("records").with_suffix("")
    return next((prefix for prefix in PREFIXES if name.is_relative_to(prefix)), name.parts[0])


def die_at_each_new_rename(seen_file, name_of):
    rename = os.replace

    def die_once(point):
        if point not in seen_file.read_text().splitlines():
            with seen_file.open("a") as file:
                file.write(point + "\n")
            os.kill(os.getpid(), signal.SIGKILL)

    def replace(source, target, **options):
        name = name_of(Path(target).relative_to(seen_file.parent, walk_up=True))
        die_once(f"before {name}")
        rename(source, target, **options)
        die_once(f"after {name}")

    os.replace = replace


def attempt(store, mode, depth, delay=None):
    """Whether the pipeline got to its end."""
    if not (child := os.fork()):
        try:
            if name_of := {"placed": file_name, "kinds": file_kind}.get(mode):
                die_at_each_new_rename(store.home / "seen", name_of)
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
    collect_garbage_rarely()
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
