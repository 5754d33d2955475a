import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frus_threats import estimate
from frus_threats.cli import main
from frus_threats.errors import FrusError
from frus_threats.questions.expressions import parse
from frus_threats.store.datasets import COLLECTIONS

MANUAL = Path(__file__).parents[2] / "docs" / "estimates.md"
FIGURES = ["sentences", "labels", "estimate", "low", "high"]


@pytest.fixture
def ask(measured):
    return lambda collection="marenport", **options: estimate(collection, home=measured.home, **options)


@pytest.fixture(scope="module")
def files(measured):
    with measured.connect() as connection:
        yield connection


@pytest.fixture
def command(measured, monkeypatch, capsys):
    def printed(*arguments):
        monkeypatch.setenv("FRUS_HOME", str(measured.home))
        assert main(["estimate", "--collection", "marenport", *arguments]) == 0
        return capsys.readouterr()

    return printed


@pytest.mark.parametrize("answer", ["source", "domain", "source || domain"])
def test_naming_a_sentence_s_column_beside_an_answer_changes_nothing(ask, answer):
    alone, beside = (ask(by=[f"{each} AS answer"]) for each in (answer, f"if(position >= 0, {answer}, NULL)"))
    assert len(alone) > 1
    pd.testing.assert_frame_equal(alone, beside, rtol=1e-5)


def test_one_source_by_itself_has_its_row_among_all(ask):
    every = ask(by=["source"])
    first = every.sort_values("estimate").iloc[-1]
    assert ask(source=first["source"])[FIGURES].iloc[0].tolist() == pytest.approx(first[FIGURES].tolist())
    among_all = ask(by=["volume", "document", "source"])
    among_all = among_all[among_all["source"] == first["source"]]
    alone = among_all[["volume", "document"]].merge(ask(by=["volume", "document"], source=first["source"]))
    assert alone[FIGURES].to_numpy() == pytest.approx(among_all[FIGURES].to_numpy())
    assert ask(where=["source = 'Peru'"])["estimate"].tolist() == [0]


def test_quarters_are_the_rows_of_the_series(ask, files):
    series = files.sql(
        "FROM series WHERE collection = 'marenport' AND construct = 'threat' AND grain = 'quarter' ORDER BY period"
    ).df()
    rows = ask(by="quarter", where="date IS NOT NULL")
    assert rows["quarter"].tolist() == series["period"].tolist()
    assert rows[FIGURES].to_numpy() == pytest.approx(series[FIGURES].to_numpy())


def test_filters_and_groups_reach_documents_voices_and_mentions(ask, files):
    rows = ask(None, by=["collection", "voices.side"], where=["NOT 'Cuba' IN mentions -- a note", "year = 1962"])
    counted = files.sql("""SELECT collection, side, count(*) FROM collections JOIN documents USING (volume, document)
        JOIN voices USING (volume, document) WHERE year(date) = 1962 GROUP BY ALL ORDER BY ALL""")
    assert [*rows[["collection", "side", "sentences"]].itertuples(index=False)] == counted.fetchall()


def test_a_sentence_counts_once_in_a_group_that_it_enters_twice(ask):
    assert ask(by="unnest([1, 1]) AS one")[FIGURES].equals(ask()[FIGURES])


def test_a_pair_is_a_share_of_all_sentences_as_in_its_series(ask, files):
    pairs = "FROM dyad_series WHERE collection = 'marenport' AND grain = 'year' AND perceiver != 'other'"
    [(perceiver, source)] = files.sql(f"SELECT perceiver, source {pairs} ORDER BY expected DESC LIMIT 1").fetchall()
    series = files.execute(f"{pairs} AND perceiver = ? AND source = ? ORDER BY period", [perceiver, source]).df()
    rows = ask(by="year", where="date NOTNULL", perceiver=perceiver.upper(), source=source)
    assert rows[["sentences", "estimate"]].to_numpy() == pytest.approx(series[["sentences", "estimate"]], abs=1e-3)
    in_sql = ask(by="year", where=f"source = '{source}' AND date NOTNULL AND perceiver = '{perceiver}'")
    pd.testing.assert_frame_equal(in_sql, rows)


def test_a_condition_may_mix_a_pair_with_other_columns(ask):
    mixed, apart = (
        ask(where="if(kind = 'telegram', source, '') = 'Soviet Union'"),
        ask(by="kind", source="Soviet Union"),
    )
    assert mixed["sentences"][0] == apart["sentences"].sum()
    assert mixed["expected"][0] == pytest.approx(apart.set_index("kind")["expected"]["telegram"], rel=0.02)


def test_domains_share_out_the_threats_and_a_group_with_none_keeps_its_row(ask):
    whole, domains = ask(), ask(by="domain")
    assert set(domains["sentences"]) == set(whole["sentences"])
    assert domains["estimate"].sum() == pytest.approx(whole["estimate"][0], abs=0.02)
    unfeared = ask(by="kind", source="Peru")
    assert unfeared["sentences"].tolist() == ask(by="kind")["sentences"].tolist() and not unfeared["estimate"].any()


def test_a_comparison_is_wider_where_documents_are_a_sample_and_says_so(ask):
    crisis = {"by": "date BETWEEN '1961-07-20' AND '1961-10-05' AS crisis", "where": "date NOTNULL", "compare": True}
    sample, printed = ask(**crisis), ask(**crisis, interval="printed")
    assert sample["difference"][1] == pytest.approx(sample["estimate"].diff()[1])
    assert 0 < sample["difference_low"][1] < printed["difference_low"][1] and pd.isna(sample["difference"][0])
    assert "as a sample" in sample.attrs["notices"][0] and "printed sentences" in printed.attrs["notices"][0]
    assert ask(**crisis, against=True)["difference"][0] == pytest.approx(-sample["difference"][1])


def test_holding_gives_the_coefficient_of_a_regression_with_fixed_effects(ask):
    by, where = "kind = 'telegram' AS cable", "date NOTNULL"
    cells = ask(by=[by, "quarter"], where=where)
    weights = np.sqrt(cells["sentences"].to_numpy())
    design = pd.get_dummies(cells[["cable", "quarter"]], columns=["quarter"]).to_numpy(float)
    slope = np.linalg.lstsq(design * weights[:, None], cells["estimate"] * weights)[0][0]
    held = ask(by=by, where=where, compare=True, holding="quarter")
    assert held["difference"][1] == pytest.approx(slope, abs=0.01)


def test_groups_that_share_no_cell_have_no_difference(ask):
    rows = ask(by="year", where="date NOTNULL", compare=True, holding="quarter")
    assert rows["difference"].isna().all() and not rows["compared"].any()
    assert "no difference to give" in " ".join(rows.attrs["notices"])


def test_a_document_in_two_collections_cannot_have_its_collection_held_fixed(measured_copy):
    question = {"by": "year", "where": "date NOTNULL", "compare": True, "home": measured_copy.home}
    apart = estimate(**question, holding="collection")
    assert apart["sentences"].equals(estimate(**question)["sentences"])
    members = COLLECTIONS.get(measured_copy, "letters")
    again = measured_copy.read(members, "collections").to_pandas().assign(collection="again")
    measured_copy.put(COLLECTIONS.name("again"), "again", {"collections": again}, info=members.info)
    with pytest.raises(FrusError, match="are in two"):
        estimate(**question, holding="collection")


@pytest.mark.parametrize("options", [{"by": "week"}, {"by": "year", "source": "Peru"}, {"by": "person"}])
def test_sampled_documents_never_narrow_an_interval(ask, options):
    printed, sample = (ask(**options, interval=each) for each in ("printed", "sample"))
    assert (sample["low"] <= printed["low"]).all() and (sample["high"] >= printed["high"]).all()
    assert ((sample["high"] - sample["low"]) * sample["sentences"] >= 1).all()


def test_a_few_sentences_show_no_difference_from_all_others(ask):
    few = "if(volume = 'demo1962v02' AND position = 1 AND ordinal < 40, ordinal, 0) AS few"
    rows = ask(by=few, compare=True)[1:]
    assert len(rows) > 10 and (rows["against"].astype(str) == "0").all()
    assert rows["difference_low"].between(-1, 0).all() and rows["difference_high"].between(0, 1).all()


def test_earlier_groups_each_have_their_own_comparison(ask):
    rows = ask(by=["kind", "year"], where="date NOTNULL", compare=True)
    assert rows["difference"].dropna().tolist() == pytest.approx(rows.groupby("kind")["estimate"].diff().dropna())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": 'kind = "telegram"'}, "no column 'telegram'. Text goes in single quotes.*sender_agency"),
        ({"where": "kind = "}, "--where 'kind = ' is not SQL"),
        ({"where": "kind"}, "must be true or false"),
        ({"where": "true; DROP VIEW scores"}, "must be one expression"),
        ({"where": "year = 1066"}, "No sentence meets"),
        ({"where": "date > 'soon'"}, "soon"),
        ({"by": "kind, year"}, "Repeat --by"),
        ({"by": "count(*)"}, "not add them up"),
        ({"by": "chapters"}, "unnest"),
        ({"by": "year::VARIANT"}, "any type"),
        ({"by": "age(date, DATE '1961-08-13') AS since"}, "length of time"),
        ({"by": ["unnest(mentions) AS one", "unnest(mentions) AS other"]}, "unnest only once"),
        ({"by": "year", "compare": True, "holding": "unnest(mentions)"}, "several values or none"),
        ({"where": "domain = 'Military'"}, "closest are: military"),
        ({"where": "year > 1900 AND source NOT IN ('Cuba', 'Sovet Union')"}, "closest are: Soviet Union"),
        ({"by": "'Amerika' != attributions.perceiver AS foreigner"}, "no perceiver is named 'Amerika'"),
        ({"collection": ["letters", "marenport"]}, "Name one collection"),
        ({"by": "year AS low"}, "has a column low already"),
        ({"by": "decade(kind)"}, r"--by 'decade\(kind\)': .*No function matches"),
        ({"compare": True}, "needs groups"),
        ({"holding": "kind"}, "Add --compare"),
        ({"by": "year", "compare": True, "holding": "source"}, "cannot be held fixed"),
        ({"by": "collection", "compare": True}, "only one group"),
        ({"by": "year", "compare": True, "against": 1959}, "These are: 1961, 1962"),
        ({"construct": "fear"}, "These do: danger, issued, threat"),
        ({"collection": "oz"}, "These are: letters, marenport"),
        ({"source": "Soviet Onion"}, "closest are: Soviet Union"),
        ({"source": "Cuba", "construct": "issued"}, "Only threat and danger"),
        ({"perceiver": ["France", "Cuba"]}, "perceiver takes one name"),
        ({"source": "russia"}, "Russia goes by another name: Soviet Union"),
        ({"people": True}, "labels plan --people"),
        ({"release": "/nowhere"}, "no readable manifest.json"),
    ],
)
def test_a_bad_question_is_explained(ask, options, message):
    with pytest.raises(FrusError, match=message):
        ask(**options)


@given(st.lists(st.sampled_from(["a", " ", "'", '"', ";", "(", ")", "--", "/*", " AND ", " FROM ", "1", ",", "="])))
def test_any_text_is_refused_or_stays_one_expression(files, pieces):
    try:
        expressions = parse(files, "where", "".join(pieces), split=True)
    except FrusError:
        return
    for each in expressions:
        assert len(parse(files, "where", f"{each.sql} AND true", split=True)) == 2


def test_a_volume_without_scores_is_named(measured_copy):
    measured_copy.remove(next(name for name in measured_copy.names("measure/documents") if "demo1962v02" in name))
    with pytest.raises(FrusError, match="no document scores for demo1962v02"):
        estimate("marenport", home=measured_copy.home)


def test_the_command_prints_groups_then_figures_and_what_they_are_from(command, ask):
    shown, made_from = command("--by", "year"), ask().attrs["provenance"]
    assert shown.out.split()[:6] == ["year", *FIGURES]
    assert all(made_from[name] in shown.err for name in ("model_id", "labels_hash", "corpus_hash"))
    sheet = pd.read_csv(io.StringIO(command("--by", "'=1+1' AS cell", "--csv").out), dtype=str)
    assert sheet.loc[0, ["cell", *made_from]].tolist() == ["'=1+1", *made_from.values()]


def test_outcomes_add_up_to_the_design_based_estimate(ask):
    rows = ask(outcomes=True)
    assert np.average(rows["outcome"], weights=rows["sentences"]) == pytest.approx(
        ask()["design_estimate"][0], abs=2e-3
    )


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_manuals_regression_in_r_agrees_with_the_comparison(command, ask, tmp_path):
    by = "kind = 'telegram' AS cable"
    (tmp_path / "outcomes.csv").write_text(command("--by", by, "--by", "year", "--outcomes", "--csv").out)
    (tmp_path / "example.R").write_text(re.findall(r"```r\n(.*?)```", MANUAL.read_text(), re.DOTALL)[0])
    printed = subprocess.check_output(["Rscript", "example.R"], cwd=tmp_path, text=True)
    slope, error = map(float, next(line for line in printed.splitlines() if line.startswith("cable")).split()[1:])
    held = ask(by=by, compare=True, holding="year")["difference"][1]
    assert 0 < error < 0.05 and abs(slope - held) < 2 * error
