"""The DAGs as Airflow reads them."""

import json
import os
import subprocess
import sys

import pytest

from frus_threats import pipeline
from frus_threats.settings import SHIPPED

DESCRIBE = """
import json, runpy, sys
from airflow.sdk.definitions._internal.contextmanager import DagContext
DagContext.current_autoregister_module_name = "__main__"
for file in sys.argv[1:]:
    runpy.run_path(file, run_name="dag")
def describe(task):
    after = sorted(task.get_flat_relative_ids(upstream=False))
    return {"rule": task.trigger_rule, "after": after, "assets": [asset.name for asset in task.outlets]}
dags = {
    dag.dag_id: dict(doc=dag.doc_md, scheduled=bool(dag.schedule), tasks={t.task_id: describe(t) for t in dag.tasks})
    for dag, _ in DagContext.autoregistered_dags
}
print(json.dumps({"dags": dags, "loaded": sorted({"sklearn", "vl_convert", "duckdb"} & set(sys.modules))}))
"""
pytestmark = pytest.mark.xdist_group("graph")


@pytest.fixture(scope="module")
def parsed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    environment = os.environ | {
        "AIRFLOW_HOME": str(folder),
        "FRUS_HOME": str(folder / "home"),
        "FRUS_SOURCE": str(folder),
    }
    output = subprocess.check_output([sys.executable, "-c", DESCRIBE, *SHIPPED.glob("dags/*.py")], env=environment)
    return json.loads(output.splitlines()[-1])


def test_each_step_comes_after_the_steps_that_it_reads(parsed):
    tasks = parsed["dags"]["refresh_models"]["tasks"]
    for number, step in enumerate(pipeline.STEPS):
        assert tasks[step.name]["rule"] == "none_failed"
        assert {f"frus_table_{table}" for table in step.writes.tables} <= {*tasks[step.name]["assets"]}
        for reader in pipeline.STEPS[number + 1 :]:
            assert step.writes not in reader.reads or reader.name in tasks[step.name]["after"]


def test_measurements_are_branches_and_the_paper_holds_up_no_result(parsed):
    tasks = parsed["dags"]["refresh_models"]["tasks"]
    measurements = {"series", "seniority", "regimes", "forecasts", "exchanges"}
    assert all(measurements.isdisjoint(tasks[name]["after"]) for name in measurements)
    assert "train_linear" not in tasks["find_mentions"]["after"]
    assert "reproduce_paper" in tasks["publish"]["after"]


def test_dags_have_docs_and_load_little_and_the_whole_archive_has_no_schedule(parsed):
    assert all(dag["doc"] for dag in parsed["dags"].values())
    assert parsed["loaded"] == []
    assert [parsed["dags"][f"ingest_{name}"]["scheduled"] for name in ("berlin", "all")] == [True, False]
