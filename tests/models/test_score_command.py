import csv
import io

import pandas as pd
import pytest
from support import ingest

from frus_threats.cli import main
from frus_threats.errors import FrusError
from frus_threats.models.scorer import Scorer
from frus_threats.settings import Settings
from frus_threats.sheets import write_sheet
from frus_threats.store import Store

FIRST, SECOND = "They may attack the city, he said.", "Mr. Lund thanked the Minister for lunch."


@pytest.fixture
def score(linear_home, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FRUS_HOME", str(linear_home.store.home))

    def run(name, content=None, raw=False):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        status = main(["score", str(tmp_path / name)])
        output = capsys.readouterr()
        if raw:
            return list(csv.reader(io.StringIO(output.out)))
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
        ("commas.txt", f'id,text,year\n1,"{FIRST}",1961\n2,{SECOND},1962\n'.encode()),
        ("titled.txt", f"My sheet\n\nid;text\n1;{FIRST}\n2;{SECOND}\n".encode()),
        ("fenced.txt", f"```\nid;text\n1;{FIRST}\n2;{SECOND}\n```\n".encode()),
        ("spaced.txt", f'id, text\n1, "{FIRST}"\n2, {SECOND}\n'.encode()),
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


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("THE ENEMY MAY LAUNCH AN\nINVASION BEFORE\nSPRING.", ["THE ENEMY MAY LAUNCH AN INVASION BEFORE SPRING."]),
        ("They plan an inva-\n\n\fsion. Lunch was served.", ["They plan an invasion.", "Lunch was served."]),
        ("The group meets on Monday\nde Gaulle arrives", ["The group meets on Monday", "de Gaulle arrives"]),
        ("He read out the\ntext, and left\nthe room.", ["He read out the text, and left the room."]),
        ("1.\tWe left.\n2.\tHe ran.\n3.\tI sat.", ["1. We left.", "2. He ran.", "3. I sat."]),
        ("Text, he said, follows.\nWe left.", ["Text, he said, follows.", "We left."]),
    ],
)
def test_plain_text_is_scored_in_whole_sentences(score, content, expected):
    assert score("cable.txt", content.encode()).text.tolist() == expected


MARKED_UP = {
    "web.txt": f"<p>{FIRST}</p><script>var a;</script><p>Tea &amp; cake\u200b were <b>served</b>. {SECOND}</p>",
    "letter.txt": f"---\ndate: 1961-06-04\n---\nBerlin, June 4, 1961.\n\n\xad\n\n{FIRST}_x000D_\n{SECOND}",
    "notes.md": f"# The *cafe\u0301* talks\n\n- {FIRST}\n- See [the note](https://example.org/a). {SECOND}",
}


def test_a_text_has_the_sentences_that_it_has_as_an_own_document(score, tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    found = {name: score(f"texts/{name}", text.encode()).text.tolist() for name, text in MARKED_UP.items()}
    assert found["web.txt"] == [FIRST, "Tea & cake were served.", SECOND]
    write_sheet(tmp_path / "cells.csv", ["text"], [[MARKED_UP["web.txt"]], [" ".join(found["web.txt"])]])
    assert len(score("cells.csv").drop(columns="text").drop_duplicates()) == 1

    (tmp_path / "own.yaml").write_text("texts: {documents: texts/}")
    monkeypatch.setenv("FRUS_COLLECTIONS", str(tmp_path / "own.yaml"))
    ingest(store := Store(Settings.load(tmp_path / "other")), "texts")
    with store.connect() as files:
        loaded = files.sql("SELECT document, list(text ORDER BY position) FROM sentences GROUP BY ALL").fetchall()
    assert dict(loaded) == {name.partition(".")[0]: sentences for name, sentences in found.items()}


def test_every_column_comes_back_under_its_own_header(score):
    content = f",ID,Note,Note,Text,Source Date,Sentences,\nr1,007,first,second,{SECOND},1961-08-13,9,\n"
    header, row = score("own.csv", content.encode(), raw=True)
    assert header[5:11] == ["", "ID", "Note", "Note", "Source Date", "Sentences_given"]
    assert row[5:11] == ["r1", "007", "first", "second", "1961-08-13", "9"]
    assert header[11:] == ["sentences", "threat_share", "danger_share", "issued_share"]


def test_a_long_text_has_its_sentence_count_and_expected_share(score, linear_home, tmp_path):
    texts = [FIRST, SECOND, " ".join([FIRST] * 20), " ".join([FIRST] + [SECOND] * 99), "", "A heading\n\nLunch is over"]
    write_sheet(tmp_path / "own.csv", ["id", "text"], enumerate(texts))
    for found in (Scorer(linear_home.store).score(texts), score("own.csv")):
        high, low = found.threat[:2]
        assert high > low
        assert found.sentences.tolist() == [1, 1, 20, 100, 0, 2]
        assert found.threat[2] == found.threat[3] == high
        assert found.threat_share[2:4].tolist() == pytest.approx([high, (high + 99 * low) / 100], abs=1e-4)
        assert pd.isna(found.threat_share[4])


def test_the_scorer_agrees_with_the_scores_table(linear_home):
    stored = linear_home.query(
        "FROM scores JOIN sentences USING (volume, document, position) WHERE construct = 'danger' LIMIT 200"
    )
    assert Scorer(linear_home.store).score(stored.text).danger.tolist() == stored.probability.tolist()


def test_bad_input_is_named(score):
    assert "cannot be read" in score("missing.txt")
    assert "no text to score" in score("empty.txt", b" \n")
    assert "no text to score" in score("empty.csv", b"text\n")
    assert "column named 'text'" in score("other.csv", b"sentence\nHello.\n")
    assert "column named 'text'" in score("other.txt", b"id,speech\n1,Hello.\n2,Goodbye.\n")
    assert "not plain text" in score("paper.pdf", b"%PDF-1.4\n1 0 obj\n")
    assert "not plain text" in score("paper.txt", b"%PDF-1.4\n1 0 obj\n")


def test_an_accent_scores_the_same_however_it_is_encoded(home):
    scores = Scorer(home.store).score(["They fear an \u00e9attack.", "They fear an e\u0301attack."])
    assert scores.threat[0] == scores.threat[1]


def test_the_scores_of_a_column_keep_its_index(linear_home):
    scorer, frame = Scorer(linear_home.store), pd.DataFrame({"text": [FIRST, SECOND, FIRST]}, [7, 1, 7])
    assert frame.assign(threat=scorer.score(frame.text).threat).threat.tolist() == [*scorer.score([*frame.text]).threat]
    with pytest.raises(FrusError, match="not the whole frame"):
        scorer.score(frame)
