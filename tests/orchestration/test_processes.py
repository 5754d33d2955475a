import os

import psutil
from airflow_server import wait_for

from frus_threats.orchestration.processes import Family


def test_the_next_owner_ends_what_a_killed_one_left_behind(tmp_path):
    abandoned = Family(tmp_path / "roll.json")
    shell = abandoned.start(["sh", "-c", "sleep 300 & wait"], dict(os.environ), tmp_path / "log")
    [grandchild] = wait_for(psutil.Process(shell.pid).children, "the shell to start its child")
    Family(tmp_path / "roll.json")
    shell.wait(5)
    assert psutil.wait_procs([grandchild], timeout=5)[1] == []
