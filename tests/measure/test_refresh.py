import itertools
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from lxml import html
from support import attach_labels, edit_volume, ingest, run

from frus_threats import pipeline
from frus_threats.attribution.steps import match_attributions
from frus_threats.demo.volumes import CRISES
from frus_threats.ingest.steps import find_mentions
from frus_threats.labels.constructs import save_construct
from frus_threats.measure import series, spans, steps
from frus_threats.measure.estimator import Chosen
from frus_threats.models import registry
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.steps import score
from frus_threats.publishing.database import open_read_only
from frus_threats.report import findings, measurements, page
from frus_threats.report.figures.figure import Figure
from frus_threats.settings import SQL
from frus_threats.steps import by_volume, parts, run_step
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS, IN_USE, SCORES
from frus_threats.tables import measure, regimes
from frus_threats.voices.steps import find_voices

LAST_DOCUMENT = "SELECT date, document FROM documents WHERE volume = 'demo1962v02' ORDER BY date DESC LIMIT 1"
EXAMPLES = sorted((SQL / "examples").glob("*.sql"))


def query(store, sql):
    with store.connect() as files:
        return files.sql(sql).fetchall()


def refresh_measures(store):
    return {str(run(store, step)) for step in pipeline.MEASUREMENTS}


def measured_tables(store, some_steps, **options):
    for step in some_steps:
        run_step(store, step, ["marenport"], **options)
    with store.connect() as files:
        names = (name for step in some_steps for name in step.writes.tables)
        return [files.sql(f"FROM {name} WHERE collection = 'marenport' ORDER BY ALL").df() for name in names]


def folders(store):
    return {name: record.folder for name, record in store.records("measure").items()}


def test_series_count_the_dated_sentences_in_the_frame_and_leave_gaps(measured):
    for grain in ("week", "month", "quarter", "year"):
        counted = f"""
            SELECT collection, construct, date_trunc('{grain}', date)::DATE, count(*), count(*) FILTER (predicted),
                count(DISTINCT (volume, document)), avg(probability)
            FROM collections JOIN documents USING (volume, document) JOIN sentences USING (volume, document)
            JOIN scores USING (volume, document, position) WHERE in_frame AND date IS NOT NULL
            GROUP BY ALL ORDER BY ALL"""
        found = f"""SELECT collection, construct, period, sentences, flagged, documents, mean_probability
            FROM series WHERE grain = '{grain}' ORDER BY ALL"""
        expected, rows = query(measured, counted), query(measured, found)
        assert [row[:-1] for row in rows] == [row[:-1] for row in expected]
        assert [row[-1] for row in rows] == pytest.approx([row[-1] for row in expected], abs=1e-6)


def test_mention_scores_are_those_of_the_sentences_that_mention_an_actor(measured):
    counted = """SELECT actor, construct, count(*), count(*) FILTER (predicted)
        FROM mentions JOIN sentences USING (volume, document, position) JOIN scores USING (volume, document, position)
        WHERE in_frame GROUP BY ALL ORDER BY ALL"""
    pooled = "SELECT actor, construct, sum(sentences), sum(flagged) FROM mention_scores GROUP BY ALL ORDER BY ALL"
    assert query(measured, pooled) == query(measured, counted) != []


def test_corrections_use_the_random_labels_alone(measured):
    correcting = "FROM error_labels JOIN collections USING (volume, document) WHERE corrects"
    assert query(measured, "SELECT sum(labels), sum(positives) FROM series WHERE grain = 'year'") == query(
        measured, f"SELECT count(*), sum(value) {correcting}"
    )
    joined = "FROM error_labels JOIN labels USING (construct, volume, document, position) WHERE construct = 'threat'"
    classifiers = registry.model_at(measured, IN_USE).info["classifiers"]
    trained = registry.load_classifier(measured, classifiers["threat"]).trained
    fingerprints, samples = zip(
        *query(measured, f"SELECT labels.fingerprint, sample {joined} AND corrects"), strict=True
    )
    assert set(samples) == {"random"} and not np.isin(text_keys(fingerprints), trained).any()
    assert query(measured, "SELECT DISTINCT method, low IS NULL, reason IS NULL FROM series ORDER BY ALL") == [
        ("borrowed", False, False),
        ("corrected", False, True),
    ]


def test_the_demos_planted_crises_are_found(measured):
    weeks = query(
        measured,
        """SELECT period, state_name = 'crisis' FROM regimes
        WHERE collection = 'marenport' AND construct = 'threat' AND most_likely""",
    )
    right = [any(first <= monday <= last for first, last in CRISES) == crisis for monday, crisis in weeks]
    assert sum(right) > 0.9 * len(weeks)
    sums = (
        "SELECT round(sum(probability), 9), round(sum(filtered), 9) FROM regimes GROUP BY collection, construct, period"
    )
    assert set(query(measured, sums)) == {(1, 1)}


def test_a_pair_has_its_crises_too(measured):
    weeks = query(
        measured,
        """SELECT period FROM dyad_regimes WHERE collection = 'marenport' AND most_likely AND state_name = 'crisis'
        AND (perceiver, source) = ('United States', 'Soviet Union')""",
    )
    assert np.mean([any(first <= monday <= last for first, last in CRISES) for (monday,) in weeks]) > 0.7


def test_every_table_has_rows_and_each_names_the_model_in_use(measured):
    in_use = query(measured, "SELECT model_id FROM model_in_use")
    for table in (*measure.TABLES, *regimes.TABLES):
        if "model_id" in table.column_names:
            assert query(measured, f"SELECT DISTINCT model_id FROM {table.name}") == in_use, table.name


def test_memos_are_classified_better_than_by_always_saying_yes(measured):
    results = "FROM latest_results WHERE experiment = 'memos' AND construct = 'central' AND metric = 'f1'"
    f1 = dict(query(measured, f"SELECT model, value {results} AND variant = 'all'"))
    assert min(f1["text"], f1["text_svd"], f1["pooled_cross_fitted"]) > max(f1["always_yes"], f1["length"]) + 0.2
    [(in_use,)] = query(measured, "SELECT model_id FROM model_in_use")
    assert query(measured, f"SELECT variant {results} AND model = '{in_use}'") == [("sealed",)]


def test_the_svm_is_compared_with_and_without_covariates(measured):
    results = "FROM latest_results WHERE experiment = 'covariates' AND construct = 'threat' AND metric = 'f1'"
    f1 = dict(query(measured, f"SELECT variant, value {results}"))
    assert f1["text"] > 0.5 and f1["difference"] == pytest.approx(f1["text_and_covariates"] - f1["text"])


def test_a_new_construct_with_no_labels_disturbs_nothing(measured_copy):
    before = folders(measured_copy)
    save_construct(measured_copy, "resolve", "Firmness of purpose.", ["firm"], "ada")
    attach_labels(measured_copy)
    refresh_measures(measured_copy)
    assert before.items() <= folders(measured_copy).items()


def test_a_new_volume_is_awaited_and_then_only_its_collection_is_measured(measured_copy, monkeypatch):
    store, invented = measured_copy, measured_copy.home / "invented"
    letters = (invented / "demo1961-62v04.xml").read_text(encoding="utf-8")
    (invented / "demo1963v05.xml").write_text(letters.replace("demo1961-62v04", "demo1963v05"), encoding="utf-8")
    collections = invented / "collections.yaml"
    collections.write_text(collections.read_text().replace("[demo1961-62v04]", "[demo1961-62v04, demo1963v05]"))
    ingest(store, "letters")
    before = folders(store)
    assert refresh_measures(store) == {
        "unchanged",
        *(f"skipped: {each} waits for demo1963v05" for each in ("all", "letters", "demo1963v05")),
    }
    assert folders(store) == before

    run(store, find_mentions, find_voices, match_attributions, score)
    # It has no labels, so the error models need no look at any.
    monkeypatch.delattr("frus_threats.measure.estimator.step.labelled_sentences")
    refresh_measures(store)
    assert {name.rpartition("/")[2] for name, _ in folders(store).items() - before.items()} == {
        "all",
        "letters",
        "demo1963v05",
    }
    sampled = "SELECT DISTINCT method, frame_share FROM series WHERE collection = 'letters'"
    assert query(store, sampled) == [("borrowed", 0.5)]


def test_a_large_collection_is_measured_by_years_and_again_only_where_it_changed(measured_copy, monkeypatch):
    # In one process, so that the test sees which years are measured.
    store, measured_years = Store(replace(measured_copy.settings, workers=1)), []
    measure_again = partial(measured_tables, store, [steps.series, steps.dyad_series])

    def chosen(files, query):
        measured_years.append(files.sql("SELECT max(year(period)) FROM document_periods").fetchall()[0][0])
        return Chosen(files, query)

    at_once = measure_again()
    monkeypatch.setattr(spans, "MOST_SENTENCES", 1)
    in_batches = measure_again(even_if_current=True)
    monkeypatch.setattr(spans, "MOST_SPANS_AT_ONCE", 1)
    monkeypatch.setattr(series, "Chosen", chosen)
    by_year = measure_again(even_if_current=True)
    for one, batched, other in zip(at_once, in_batches, by_year, strict=True):
        pd.testing.assert_frame_equal(one, batched)
        pd.testing.assert_frame_equal(one, other)
    assert {1961, 1962} <= {*measured_years}

    measured_years.clear()
    members, [(date, document)] = COLLECTIONS.get(store, "marenport"), query(store, LAST_DOCUMENT)
    fewer = store.read(members, "collections").to_pandas().query(f"volume + document != 'demo1962v02{document}'")
    store.put(members.name, "fewer", {"collections": fewer}, info=members.info)
    changed = measure_again()
    assert measured_years == [date.year] and changed[0]["documents"].sum() == by_year[0]["documents"].sum() - 12
    for before, after in zip(by_year, changed, strict=True):
        earlier = [rows[rows["period"].dt.year < date.year].reset_index(drop=True) for rows in (before, after)]
        assert earlier[0].equals(earlier[1]) and not before.equals(after)
    two_cores = Store(replace(store.settings, workers=2))
    afresh = measured_tables(two_cores, [steps.series, steps.dyad_series], even_if_current=True)
    for after, from_scratch in zip(changed, afresh, strict=True):
        pd.testing.assert_frame_equal(after, from_scratch)


def test_a_changed_score_is_felt_in_its_year_alone(measured_copy, monkeypatch):
    store, [(date, document)] = measured_copy, query(measured_copy, LAST_DOCUMENT)
    measure_again = partial(measured_tables, store, [steps.series, steps.dyad_series])
    monkeypatch.setattr(spans, "MOST_SENTENCES", 1)
    before = measure_again(even_if_current=True)
    record = SCORES.get(store, IN_USE.get(store).key, "demo1962v02")
    scores = store.read(record, "scores").to_pandas()
    scores.loc[scores["document"] == document, "probability"] /= 2
    store.put(record.name, "halved", {"scores": scores}, volume=record.volume, requires=record.requires)
    # What was made from the scores stays, so that they alone differ.
    for each in store.records().values():
        if record.name in each.requires:
            store.commit(replace(each, requires=each.requires | {record.name: "halved"}))
    made = []
    monkeypatch.setattr(spans, "make_parts", lambda *given: made.append([*given[1]]) or parts.make_parts(*given))
    changed = measure_again()
    assert made == [[(range(date.year, date.year + 1),)]] * 2
    for old, new, afresh in zip(before, changed, measure_again(even_if_current=True), strict=True):
        pd.testing.assert_frame_equal(new, afresh, check_exact=True)
        assert not new.equals(old)


def test_effects_read_again_only_a_changed_volume_and_equal_those_from_scratch(measured_copy, monkeypatch):
    store, read = measured_copy, []
    measure_again = partial(measured_tables, store, [steps.seniority, steps.exchanges])

    def batched(volumes, size, strict):
        read.append(volumes)
        return itertools.batched(volumes, size, strict=strict)

    before, members = measure_again(), COLLECTIONS.get(store, "marenport")
    fewer = store.read(members, "collections").to_pandas().query("volume != 'demo1962v02' or index % 5 > 0")
    store.put(members.name, "fewer", {"collections": fewer}, info=members.info)
    monkeypatch.setattr(by_volume, "batched", batched)
    changed = measure_again()
    assert read == [["demo1962v02"]] * 2
    from_scratch = measure_again(even_if_current=True)
    assert read[2:] == [members.info["volumes"]] * 2
    for old, new, afresh in zip(before, changed, from_scratch, strict=True):
        pd.testing.assert_frame_equal(new, afresh, check_exact=True)
        assert len(new) and not new.equals(old)


def test_changed_text_hides_its_document_scores_at_once(measured_copy):
    edit_volume(measured_copy, "demo1962v03", lambda xml: xml.replace(" the ", " that "))
    ingest(measured_copy, "sable-strait")
    assert not query(measured_copy, "FROM document_scores WHERE volume = 'demo1962v03'")


def test_a_removed_collection_loses_its_measurements(measured_copy):
    measured_copy.remove("collections/letters")
    refresh_measures(measured_copy)
    assert query(measured_copy, "SELECT DISTINCT collection FROM series ORDER BY 1") == [
        ("marenport",),
        ("sable-strait",),
    ]


def test_nothing_is_measured_before_anything_is_scored(demo_store):
    assert refresh_measures(demo_store) == {"skipped: there is no model yet"}


def test_there_are_ten_examples():
    assert len(EXAMPLES) == 10


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_asks_a_question_and_finds_an_answer(measured, example):
    sql = example.read_text(encoding="utf-8")
    assert sql.startswith("-- ") and sql.splitlines()[0].endswith("?")
    with open_read_only(measured.settings.database) as database:
        assert database.sql(sql).fetchall()


def test_the_report_draws_each_collection_and_states_its_findings(measured, monkeypatch):
    monkeypatch.setattr(page, "SECTIONS", (findings, measurements))
    # The demo's run and tests/report turn such figures into images.
    monkeypatch.setattr(Figure, "content", lambda figure, kind: " ".join(figure.drawing.labels).encode())
    text, figures = page.render(measured, measured.live())
    names = ("letters", "marenport", "sable-strait")
    drawn = {f"{kind}-{name}" for kind in ("fears", "series", "exchanges") for name in names}
    assert set(figures) == {f"{name}.{suffix}" for name in drawn for suffix in ("svg", "png")}
    assert b"95% interval" in figures["series-marenport.svg"]
    with measured.connect() as files:
        [(highest,)] = files.sql("""SELECT max(estimate) FROM series
            WHERE (collection, construct, grain) = ('marenport', 'threat', 'month')""").fetchall()
    assert f"at {highest:.1%} (95% interval" in html.fromstring(text).xpath("//*[@id='findings']//li/text()")[0]
