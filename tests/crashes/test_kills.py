import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import published_rows

from frus_threats.demo import make_demo_home

DRIVER = Path(__file__).with_name("driver.py")


def drive(home, mode, depth, **environment):
    """The number of kills, and the rows that the pipeline ended with."""
    home.mkdir(exist_ok=True)
    environment = {**os.environ, "FRUS_HOME": str(home), "PYTHONPATH": str(DRIVER.parents[1]), **environment}
    done = subprocess.run([sys.executable, DRIVER, mode, depth], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    print(mode, done.stdout)
    return int(done.stdout.split()[-1]), published_rows(home / "frus.duckdb")


def assert_kills_change_nothing(run, modes):
    _, clean = run("none")
    assert clean["scores"]
    for mode in modes:
        kills, rows = run(mode)
        assert kills >= 20
        assert [table for table in clean if rows[table] != clean[table]] == []


def test_runs_that_are_killed_end_with_the_rows_of_a_clean_run(tmp_path):
    def run(mode):
        make_demo_home(tmp_path / mode)
        (tmp_path / mode / "invented" / "collections.yaml").write_text("marenport: [demo1961v01, demo1962v02]")
        return drive(tmp_path / mode, mode, "scores")

    assert_kills_change_nothing(run, ["placed", "random"])


@pytest.mark.slow
def test_the_same_holds_for_every_step_on_real_volumes(tmp_path, volumes_folder):
    source = tmp_path / "source"
    source.mkdir()
    for volume in ("frus1961-63v06", "frus1961-63v15"):
        (source / f"{volume}.xml.xz").symlink_to(volumes_folder / f"{volume}.xml.xz")
    assert_kills_change_nothing(
        lambda mode: drive(tmp_path / mode, mode, "everything", LONGEST_DELAY="6"), ["kinds", "random"]
    )
