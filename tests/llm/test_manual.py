"""From a codebook to a series by the manual's commands, and by the DAG under a scheduler."""

import re
import shlex
from io import StringIO

import pandas as pd
import pytest
from airflow_server import Server, wait_for
from llm.stand_in import error

from frus_threats.cli import main
from frus_threats.settings import SHIPPED

pytestmark = pytest.mark.slow


def test_the_manual_ends_in_a_series_that_a_check_corrects(refreshed_store, endpoint, tmp_path, monkeypatch, capsys):
    """The model finds resolve in two kinds of sentence, and Ann in only one."""
    monkeypatch.setenv("FRUS_HOME", str(refreshed_store.home))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "include").symlink_to(SHIPPED / "include")
    its, hers = "stand by|rotate", "stand by"
    endpoint.judge = lambda sentence: re.search(its, sentence) is not None
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", (SHIPPED / "docs" / "own-construct.md").read_text())
    for line in re.findall(r"(?m)^frus-threats (.*)", "".join(blocks)):
        line = line.replace("6000", "1200").replace(".xlsx", ".csv").replace("berlin", "marenport")
        if line.startswith("labels import"):
            sheet = pd.read_csv("check.csv")
            sheet.assign(label=sheet.text.str.contains(hers).astype(int)).to_csv("check.csv", index=False)
        assert main(shlex.split(line, comments=True)) == 0, line

    with refreshed_store.connect() as files:
        series = files.sql("FROM series WHERE construct = 'resolve'").df()
        texts = files.sql(
            "SELECT text FROM sentences SEMI JOIN collections USING (volume, document) WHERE in_frame"
        ).df()
    assert len(series) and (series.low < series.high).all()
    capsys.readouterr()
    main(["estimate", "--construct", "resolve", "--people", "--csv"])
    hers_estimated = pd.read_csv(StringIO(capsys.readouterr().out)).iloc[0]
    # The draws have no seed, so this asks for less than the interval promises.
    her_share, its_share = (texts.text.str.contains(words).mean() for words in (hers, its))
    assert abs(hers_estimated.estimate - her_share) < abs(hers_estimated.estimate - its_share)


def test_the_dag_labels_starts_a_refresh_and_records_no_key(refreshed_store, endpoint):
    conf = {"construct": "threat", "collection": None, "send_to": endpoint.url}
    with Server(refreshed_store.home) as server:
        api = server.api
        assert api.finish("auto_label", api.trigger("auto_label", **conf | {"send_to": None})) == "success"
        assert endpoint.requests == []
        assert api.finish("auto_label", api.trigger("auto_label", limit=20, **conf)) == "success"
        assert 15 < len(endpoint.sentences) <= 20
        endpoint.judge = lambda _: error(401, f"{endpoint.key} is wrong.")
        assert api.finish("auto_label", api.trigger("auto_label", limit=30, **conf)) == "failed"

        def has_started_a_refresh():
            return any(
                event["name"] == "frus_new_labels" and event["created_dagruns"]
                for event in api.call("GET", "/assets/events?source_dag_id=auto_label")["asset_events"]
            )

        wait_for(has_started_a_refresh, "a refresh")
    written = b"".join(file.read_bytes() for file in refreshed_store.home.rglob("*") if file.is_file())
    assert b"[key] is wrong" in written and b"tokens in all" in written
    assert endpoint.key.encode() not in written
