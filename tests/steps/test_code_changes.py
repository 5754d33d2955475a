"""Real edits to a copy of the package, and which steps they make due."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from frus_threats import pipeline
from frus_threats.settings import SHIPPED

PACKAGE = "include/frus_threats"
# A file that each step imports or reads, and that no step upstream of it does.
EDITS = [
    ("assign_documents", f"{PACKAGE}/ingest/membership.py"),
    ("keep_columns", f"{PACKAGE}/ingest/own.py"),
    ("load_events", f"{PACKAGE}/archives/own/events.py"),
    ("find_mentions", f"{PACKAGE}/corpus/mentions.py"),
    ("find_voices", f"{PACKAGE}/voices/speech.yaml"),
    ("list_actors", f"{PACKAGE}/corpus/actors.py"),
    ("index_text", f"{PACKAGE}/search/words.py"),
    ("find_bare_labels", f"{PACKAGE}/labels/matching.py"),
    ("match_labels", f"{PACKAGE}/labels/matching.py"),
    ("attach_labels", f"{PACKAGE}/labels/agreement.py"),
    ("train_linear", f"{PACKAGE}/models/calibration.py"),
    ("train_linear", f"{PACKAGE}/models/metrics.py"),
    ("score", f"{PACKAGE}/models/scoring.py"),
    ("match_attributions", f"{PACKAGE}/labels/attributions.py"),
    ("attribute", f"{PACKAGE}/attribution/cues.yaml"),
    ("dyad_series", f"{PACKAGE}/measure/dyads.py"),
    ("dyad_years", f"{PACKAGE}/measure/dyad_years.py"),
    ("pool_documents", f"{PACKAGE}/measure/pooling.py"),
    ("pool_mentions", f"{PACKAGE}/measure/pooling.py"),
    ("fit_errors", f"{PACKAGE}/measure/estimator/fitting.py"),
    ("series", f"{PACKAGE}/measure/series.py"),
    ("seniority", f"{PACKAGE}/measure/slopes.py"),
    ("regimes", f"{PACKAGE}/measure/hmm.py"),
    ("forecasts", f"{PACKAGE}/measure/forecasts.py"),
    ("exchanges", f"{PACKAGE}/measure/exchanges.py"),
    ("evaluate", f"{PACKAGE}/models/sealed.py"),
    ("classify_memos", f"{PACKAGE}/measure/memos.py"),
    ("count_collections", f"{PACKAGE}/models/paper/sizes.py"),
    ("cross_validate", f"{PACKAGE}/models/paper/grid.py"),
    ("reproduce_paper", f"{PACKAGE}/models/paper/claims.py"),
    ("add_covariates", f"{PACKAGE}/models/paper/covariates.py"),
    ("write_report", f"{PACKAGE}/report/templates/style.css"),
    ("write_report", "sql/views/latest_results.sql"),
]
# In a fork for each edit, since a process hashes its code once.
DRIVER = """
import json, sys
from pathlib import Path
import frus_threats.labels.defaults
from frus_threats import pipeline
from frus_threats.ingest.states import reader_version
from frus_threats.parallel import in_own_process
from frus_threats.steps import code_hash, due_partitions, run_step
from frus_threats.store import Store

def due(redo):
    code_hash.code_behind.cache_clear()
    code_hash.module_hash.cache_clear()
    found = [step for step in pipeline.STEPS if due_partitions(Store(), step)]
    outcomes = {step.name: run_step(Store(), step).status for step in found if step.name == redo}
    return {"due": [step.name for step in found], "reader": reader_version("frus"), "redone": outcomes}

due("")
results = {}
for file, redo in json.loads(sys.argv[1]):
    original = Path(file).read_bytes()
    Path(file).write_bytes(original + b"\\n" * ("README" not in file))
    results[file] = in_own_process(lambda: due(redo))
    Path(file).write_bytes(original)
print(json.dumps(results))
"""


def upstream(name):
    [step] = [each for each in pipeline.STEPS if each.name == name]
    earlier = pipeline.STEPS[: pipeline.STEPS.index(step)]
    direct = {each.name for each in earlier if {*each.outputs} & {*step.reads}}
    return direct.union(*map(upstream, direct))


@pytest.fixture(scope="module")
def effects(demo_run, tmp_path_factory):
    copy = tmp_path_factory.mktemp("edited")
    for folder in ("include", "sql"):
        shutil.copytree(SHIPPED / folder, copy / folder)
    (copy / "README").touch()
    home = shutil.copytree(demo_run.home, copy / "home")
    others = [f"{PACKAGE}/{file}" for file in ("models/sentence_scorer.py", "corpus/actors.py", "store/datasets.py")]
    files = [*dict.fromkeys(["README", *others, *(file for _, file in EDITS)])]
    # The last edit is also run, which changes the home.
    edits = [
        *((file, "") for file in files if "exchanges" not in file),
        (f"{PACKAGE}/measure/exchanges.py", "exchanges"),
    ]
    environment = os.environ | {"FRUS_HOME": str(home), "PYTHONPATH": str(copy / "include")}
    found = subprocess.check_output([sys.executable, "-c", DRIVER, json.dumps(edits)], cwd=copy, env=environment)
    return {Path(file).as_posix(): effect for file, effect in json.loads(found).items()}


pytestmark = pytest.mark.xdist_group("edits")


def test_every_step_has_an_edit():
    # The switch computes nothing, and imports only what the steps before it do.
    assert {name for name, _ in EDITS} == {step.name for step in pipeline.STEPS} - {"switch_model"}


@pytest.mark.parametrize(("name", "file"), EDITS)
def test_an_edit_makes_its_step_due_and_none_upstream(effects, name, file):
    assert name in effects[file]["due"]
    # These two are the two halves of one module.
    assert upstream(name) & {*effects[file]["due"]} <= ({"find_bare_labels"} if name == "match_labels" else set())
    assert name == "list_actors" or effects[file]["reader"] == effects["README"]["reader"]


def test_the_step_is_then_really_redone(effects):
    assert effects[f"{PACKAGE}/measure/exchanges.py"]["redone"] == {"exchanges": "done"}


def test_the_scorer_and_the_actors_count(effects):
    assert "score" in effects[f"{PACKAGE}/models/sentence_scorer.py"]["due"]
    assert "find_mentions" in effects[f"{PACKAGE}/corpus/actors.py"]["due"]
    assert effects[f"{PACKAGE}/corpus/actors.py"]["reader"] != effects["README"]["reader"]


def test_with_no_edit_or_only_a_new_dataset_nothing_is_due(effects):
    assert effects["README"]["due"] == effects[f"{PACKAGE}/store/datasets.py"]["due"] == []
