import html

import pandas as pd
import pytest
from support import run
from web.standalone import client_for, offered

from frus_threats import estimate, pipeline
from frus_threats.attribution.steps import attribute, match_attributions
from frus_threats.labels.attributions import corrections
from frus_threats.labels.merging import merge
from frus_threats.labels.packs import write_pack
from frus_threats.measure.dyads import add_up_to
from frus_threats.models import registry
from frus_threats.models.entries import put_model, standing_entries
from frus_threats.models.steps import score
from frus_threats.store.datasets import ATTRIBUTIONS, CHOSEN

VOLUME = "demo1961v01"
FIRST_YEAR = "collection = 'marenport' AND grain = 'year' AND year(period) = 1961 AND perceiver = 'United States'"
ANSWER = {"perceiver": "Norway", "source": "Sweden", "domain": "economic"}


def rows(store, query):
    with store.connect() as files:
        return files.sql(query).fetchall()


def test_every_likely_threat_has_an_answer_that_is_its_likeliest_pair(measured):
    [(threats, answered)] = rows(
        measured,
        """SELECT count(*), count(*) FILTER (abs(pair_probability - best) < 1e-6 AND total <= 1.0001)
        FROM scores SEMI JOIN voices USING (volume, document, position)
        LEFT JOIN attributions USING (volume, document, position)
        LEFT JOIN (SELECT volume, document, position, max(probability) AS best, sum(probability) AS total
            FROM pair_probabilities GROUP BY ALL) USING (volume, document, position)
        WHERE construct = 'threat' AND probability >= 0.003""",
    )
    assert threats == answered > 100


def test_the_pairs_and_the_rest_add_up_to_the_series(measured):
    found = rows(
        measured,
        """SELECT abs(estimate - total) < 1e-9 AND bounded AND rests = 1
        FROM series LEFT JOIN (
            SELECT collection, grain, period, sum(estimate) AS total, count(*) FILTER (source = 'other') AS rests,
                bool_and(coalesce(estimate BETWEEN low AND high, false)) AS bounded
            FROM dyad_series GROUP BY ALL
        ) USING (collection, grain, period) WHERE construct = 'threat'""",
    )
    assert set(found) == {(True,)}
    codes = (
        "SELECT DISTINCT perceiver_ccode, source_ccode FROM dyad_series WHERE perceiver = 'United States' AND source"
    )
    assert rows(measured, f"{codes} = 'Soviet Union'") == [(2, 365)]
    assert rows(measured, f"{codes} = 'Communist bloc'") == [(2, None)]


def test_pairs_that_exceed_the_whole_are_scaled_down():
    shares = {"estimate": [0.3, 0.1, 0.2] * 2, "mean_probability": 0.1, "low": 0.1, "high": 0.3, "sentences": 10}
    pairs = pd.DataFrame(
        {"grain": "year", "period": [1, 1, 1, 2, 2, 2], "perceiver": ["a", "b", "other"] * 2, **shares}
    )
    whole = {"grain": "year", "period": [1, 2], "estimate": [0.5, 0.2], "mean_probability": 0.3}
    found = add_up_to(pairs, pd.DataFrame(whole))
    assert found.estimate.tolist() == pytest.approx([0.3, 0.1, 0.1, 0.15, 0.05, 0])
    assert found.estimate.between(found.low, found.high).all()


def test_a_dyad_year_has_its_exposure_and_none_without_it(measured):
    both = """SELECT sum(sentences) FROM document_scores JOIN documents USING (volume, document)
        SEMI JOIN (FROM mentions WHERE actor = 'France') USING (volume, document)
        SEMI JOIN (FROM mentions WHERE actor = 'East Germany') USING (volume, document)
        WHERE construct = 'threat' AND year(date) = 1961"""
    pair = "SELECT exposure FROM dyad_years WHERE (perceiver_ccode, source_ccode, year) ="
    assert rows(measured, f"{pair} (220, 265, 1961)") == rows(measured, both)
    assert rows(measured, f"{pair} (750, 770, 1961)") == []
    assert ("Communist bloc",) in rows(measured, "SELECT source FROM uncoded_dyad_years WHERE source_ccode IS NULL")


def test_a_dyad_year_has_the_estimators_count_and_an_interval(measured):
    assert rows(measured, "SELECT bool_and(low <= estimate AND estimate <= high AND low < high) FROM dyad_years")[0][0]
    pair = "perceiver = 'United States' AND source = 'Soviet Union'"
    [(count,)] = rows(measured, f"SELECT estimate * exposure FROM dyad_years WHERE {pair} AND year = 1961")
    asked = estimate(where=f"year = 1961 AND {pair}", home=measured.home)
    assert count == pytest.approx(asked["expected"][0], rel=0.05)


def test_the_overview_opens_on_american_fears_and_names_the_other_choice(measured):
    client = client_for(measured)
    page = client.get("/").text
    assert "<h1>Whom the United States feared" in page and "to the United States from the Soviet Union" in page
    anyone = client.get("/", params={"whose": "anyone"}).text
    assert "anyone’s fear of anyone</h1>" in anyone and "from the Soviet" not in anyone
    assert "perceiver=United+States" in page
    [(flagged,)] = rows(measured, f"SELECT flagged FROM dyad_series WHERE {FIRST_YEAR} AND source = 'Soviet Union'")
    pair = {"collection": "marenport", "perceiver": "United States", "source": "Soviet Union", "to": "1961-12-31"}
    assert f"{flagged} sentences" in client.get("/search", params=pair | {"flagged": "on"}).text and flagged


def test_a_correction_outranks_the_model_travels_in_a_pack_and_can_be_withdrawn(measured_copy, demo_store, tmp_path):
    store, client = measured_copy, client_for(measured_copy)
    likeliest = f"FROM scores WHERE construct = 'threat' AND volume = '{VOLUME}' ORDER BY probability DESC, document"
    [(document, position)] = rows(store, f"SELECT document, position {likeliest} LIMIT 1")
    page, this = f"/documents/{VOLUME}/{document}", f"('{VOLUME}', '{document}', {position})"
    answer = (
        f"SELECT perceiver, source, domain, answered_by FROM attributions WHERE (volume, document, position) = {this}"
    )
    [before] = rows(store, answer)

    def labels_hash():
        return estimate("marenport", by="source", home=store.home).attrs["provenance"]["labels_hash"]

    hash_before = labels_hash()
    assert f"{before[0]} fears" in html.unescape(client.get(page).text)

    form = offered(client.get(f"{page}/{position}"))
    assert client.post(f"{page}/attribution", data=form | ANSWER | {"source": "Atlantis"}).status_code == 400
    assert "Norway fears Sweden · economic · corrected" in client.post(f"{page}/attribution", data=form | ANSWER).text
    run(store, *pipeline.LABELS, attribute)
    assert rows(store, answer) == [(*ANSWER.values(), "user")]
    pairs = f"SELECT source, probability FROM pair_probabilities WHERE (volume, document, position) = {this}"
    assert rows(store, pairs) == [("Sweden", 1)]
    assert labels_hash() != hash_before

    write_pack(store, tmp_path / "pack.sqlite")
    merge(demo_store, tmp_path / "pack.sqlite")
    assert corrections(demo_store, VOLUME).source.tolist() == ["Sweden"]

    assert "Norway" not in client.post(f"{page}/attribution", data=form | {"withdraw": "on"}).text
    run(store, match_attributions, attribute)
    assert rows(store, answer) == [before]


def test_a_model_with_the_same_threat_scores_is_not_attributed_again(measured_copy, monkeypatch):
    store, before = measured_copy, registry.model_at(measured_copy, CHOSEN)
    entries = standing_entries(store)
    del entries["issued"]
    registry.choose(store, after := put_model(store, before, entries, []))
    monkeypatch.delattr("frus_threats.attribution.volume.read_volume")
    run(store, score, attribute)
    old, new = (store.read(ATTRIBUTIONS.get(store, model, VOLUME), "attributions") for model in (before.key, after))
    assert before.key != after and len(old) and new.equals(old)
