import os
import subprocess
import sys

from support import frus_threats, published_rows

from frus_threats.demo import make_demo_home


def test_an_airflow_of_ones_own_runs_the_linked_dags_and_finds_the_plugin(tmp_path):
    home, own = tmp_path / "home", tmp_path / "airflow"
    make_demo_home(home)
    for folder in ("dags", "plugins"):
        (own / folder).mkdir(parents=True)
        (own / folder / "frus").symlink_to(frus_threats(home, "paths", folder).stdout.strip())
    environment = os.environ | {"AIRFLOW_HOME": str(own), "AIRFLOW__CORE__LOAD_EXAMPLES": "False"}

    def airflow(*arguments):
        done = subprocess.run([sys.executable, "-m", "airflow", *arguments], env=environment, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    airflow("db", "migrate")
    assert b"/frus" in airflow("plugins", "--output", "json")
    airflow("dags", "test", "ingest_marenport")
    assert published_rows(home / "frus.duckdb", ["sentences"])["sentences"]
