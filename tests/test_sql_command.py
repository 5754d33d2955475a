import io

import duckdb
import pytest

from frus_threats.cli import main

QUERY = "-- Ann’s query\r\nSELECT 'détente' AS word, '007' AS code, 1234.56::DOUBLE AS n\r\n"
TABLE = "word     code         n\n-------  ------  ------\ndétente  007     1234.6\n"


@pytest.fixture
def sql(tmp_path, capsys):
    (tmp_path / "home").mkdir()
    duckdb.connect(tmp_path / "home" / "frus.duckdb").close()

    def run(*arguments):
        status = main(["sql", *map(str, arguments)])
        output = capsys.readouterr()
        return f"{output.out}failed: {output.err}" if status else output.out

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_query_however_saved_gives_the_same_rows(sql, tmp_path, monkeypatch, encoding):
    for name in ("query.sql", "QUERY.SQL", "query.txt"):
        (tmp_path / name).write_bytes(QUERY.encode(encoding))
        assert sql(tmp_path / name) == TABLE
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(QUERY.encode(encoding))))
    assert sql("-") == TABLE


def test_each_query_shows_its_result(sql):
    assert sql("SELECT 1 AS a; SET threads = 1; SELECT ';' AS b;").split() == ["a", "---", "1", "b", "---", ";"]
    assert sql("SELECT 1 AS a; CREATE TEMP TABLE t (n INT)", "--csv").split() == ["a", "1"]
    assert sql("CREATE TEMP TABLE t AS SELECT 'x' AS k; PIVOT t ON k", "--csv").split() == ["x", "1"]
    assert sql("SELECT 1; SELECT 2", "--csv").startswith("failed: frus-threats: These are 2 queries")


def test_a_table_may_be_empty_and_holds_no_control_character(sql):
    assert sql("SELECT 1 AS a WHERE false").split() == ["a", "---"]
    assert "\x1b" not in sql('SELECT chr(27) AS "\x1b[2J"')


def test_a_query_is_not_taken_for_a_file(sql):
    assert sql("SELECT 1 AS a -- as in first.sql", "--csv").split() == ["a", "1"]
    assert sql("SELECT 1 AS a" + " " * 5000, "--csv").split() == ["a", "1"]


def test_bad_input_is_named(sql, tmp_path):
    assert "missing.sql cannot be read" in sql(tmp_path / "missing.sql")
    assert "empty" in sql("-- nothing")
    (tmp_path / "binary.sql").write_bytes(b"SELECT 1\0 + 1")
    assert "is not text" in sql(tmp_path / "binary.sql")
