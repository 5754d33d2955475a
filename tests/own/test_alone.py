"""A home that has a user's own documents, and no FRUS."""

from support import attach_labels, ingest

from frus_threats.cli import main, pipeline


def test_a_run_does_not_dwell_on_the_volumes_that_it_lacks(define, load, tmp_path, monkeypatch, capsys):
    (tmp_path / "source").mkdir()
    (tmp_path / "talks.csv").write_text("date,text\n1990-01-05,The harvest was good this year.\n")
    store, started = define("talks: {documents: talks.csv}"), []
    monkeypatch.setattr(pipeline, "run_once", lambda store, runs: started.append([*runs]))
    main(["run"])
    main(["run", "--collection", "berlin"])
    assert started == [["ingest_talks", "refresh_models"], ["ingest_berlin", "refresh_models"]]

    load(store, "talks")
    ingest(store, "berlin")
    assert "frus19" not in attach_labels(store).detail
    capsys.readouterr()
    main(["status"])
    printed = capsys.readouterr().out
    assert "No volume in the source: berlin" in printed and "frus19" not in printed
