import io

import pandas as pd
import pytest

from frus_threats.cli import main
from frus_threats.models.scorer import Scorer
from frus_threats.sheets import write_sheet

FIRST, SECOND = "They may attack the city, he said.", "Mr. Lund thanked the Minister for lunch."


@pytest.fixture
def score(linear_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FRUS_HOME", str(linear_home.store.home))

    def run(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        status = main(["score", str(tmp_path / name)])
        output = capsys.readouterr()
        return output.err if status else pd.read_csv(io.StringIO(output.out))

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("one.txt", f"{FIRST} {SECOND}".encode()),
        ("lines.txt", f"{FIRST}\r\n\r\n{SECOND}\r\n".encode("utf-16")),
        ("wrapped", f"{FIRST} {SECOND}".replace(" the ", "\nthe\n").encode()),
        ("plain.csv", f"text\n{FIRST}\n\n{SECOND}\n".encode()),
        ("titled.CSV", f"My sheet;\nId;TEXT\n1;{FIRST}\n2;{SECOND}\n".encode("utf-8-sig")),
        ("tabs.txt", f"id\tText\n1\t{FIRST}\n2\t{SECOND}\n".encode("utf-16")),
    ],
)
def test_a_file_however_saved_gives_the_same_scores(score, linear_home, name, content):
    expected = Scorer(linear_home.store).score([FIRST, SECOND])
    found = score(name, content)
    assert list(found)[:5] == ["text", "threat", "danger", "issued", "model_id"]
    pd.testing.assert_frame_equal(found[list(expected)], expected, check_dtype=False, atol=1e-4)


def test_a_sheet_keeps_its_rows_and_columns(score, tmp_path):
    rows = [[FIRST, "a"], [SECOND, "b"], [f"{SECOND} {FIRST}", "c"], [None, "d"], ["=1+1", "e"]]
    write_sheet(tmp_path / "own.xlsx", ["text", "threat"], rows)
    found = score("own.xlsx")
    assert found.threat_given.tolist() == list("abcde")
    assert found.threat[2] == found.threat[:2].max()
    assert found.threat.isna().tolist() == [False, False, False, True, False]
    assert found.text[4] == "'=1+1"


def test_the_scorer_agrees_with_the_scores_table(linear_home):
    stored = linear_home.query(
        "FROM scores JOIN sentences USING (volume, document, position) WHERE construct = 'danger' LIMIT 200"
    )
    assert Scorer(linear_home.store).score(stored.text).danger.tolist() == stored.probability.tolist()


def test_bad_input_is_named(score, monkeypatch, tmp_path):
    assert "cannot be read" in score("missing.txt")
    assert "no text to score" in score("empty.txt", b" \n")
    assert "no text to score" in score("empty.csv", b"text\n")
    assert "column named 'text'" in score("other.csv", b"sentence\nHello.\n")
    assert "not plain text" in score("paper.pdf", b"%PDF-1.4\n1 0 obj\n")
    monkeypatch.setenv("FRUS_HOME", str(tmp_path / "new"))
    assert "no model yet" in score("one.txt", FIRST.encode())


def test_an_accent_scores_the_same_however_it_is_encoded(home):
    scores = Scorer(home.store).score(["They fear an \u00e9attack.", "They fear an e\u0301attack."])
    assert scores.threat[0] == scores.threat[1]
