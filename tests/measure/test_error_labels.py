"""Which labels the error model learns from, in a real home."""

import argparse
import zlib

import pandas as pd
import pytest
from support import attach_labels, run

from frus_threats.cli.labels import add_commands
from frus_threats.errors import FrusError
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.defaults import ENCODER_PICKED_FILES, SCORES_FILE
from frus_threats.measure import steps
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.shipping import ship_scores
from frus_threats.measure.estimator.step import KEY, MONTHS_FILE, shipped_rows
from frus_threats.models import registry
from frus_threats.models.classifier import untrained
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped_model
from frus_threats.models.steps import score, train_linear
from frus_threats.settings import INCLUDE
from frus_threats.sheets import read_sheet, write_sheet
from frus_threats.steps import run_step
from frus_threats.store.datasets import CHOSEN, IN_USE

MARENPORT = """SELECT volume, document, position FROM collections JOIN sentences USING (volume, document)
    WHERE collection = 'marenport' AND in_frame"""


def command(store, *arguments):
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())
    parsed = parser.parse_args(["labels", *map(str, arguments)])
    parsed.handler(parsed, store)


def label_at_random(store, construct, count, is_yes):
    sheet = store.home / "sample.csv"
    command(store, "sample", sheet, "--size", count, "--seed", 1, "--construct", construct, "--collection", "marenport")
    rows = [row.cells | {"label": int(is_yes(row.cells["text"]))} for row in read_sheet(sheet, ["text"])]
    write_sheet(sheet, list(rows[0]), [row.values() for row in rows])
    command(store, "import", sheet, "--coder", "ada")
    attach_labels(store)


def marenport(store, construct, **options):
    run_step(store, steps.fit_errors, only=[construct])
    with store.connect(store.live({IN_USE.prefix: CHOSEN.get(store).key})) as files:
        return Estimator.load(files, construct, **options).select(Chosen(files, MARENPORT)).by([]).table.iloc[0]


def test_people_alone_can_be_the_standard(measured_copy):
    before = marenport(measured_copy, "threat", people_only=True)
    assert (before["method"], before["reason"]) == ("uncorrected", "the construct has too few random labels")
    # She finds no threat at all, where the default labels find one sentence in nine.
    label_at_random(measured_copy, "threat", 260, lambda text: False)
    people, everyone = (marenport(measured_copy, "threat", people_only=each) for each in (True, False))
    assert (people["method"], people["labelled_by"], people["positives"]) == ("corrected", "person", 0)
    assert people["design_low"] == 0 and people["high"] < everyone["low"] and everyone["labelled_by"] == "both"
    with pytest.raises(FrusError, match="labels of its own"):
        ship_scores(measured_copy, Scorer(measured_copy), {})


def test_150_labels_of_ones_own_construct_buy_an_interval(measured_copy):
    save_construct(measured_copy, "officials", "The sentence names a minister or a mayor.", [], "ada")
    label_at_random(measured_copy, "officials", 150, lambda text: "Minister" in text or "Mayor" in text)
    run(measured_copy, train_linear, score, steps.pool_documents)
    row = marenport(measured_copy, "officials")
    assert 50 <= row["labels"] < 150
    assert row["low"] < row["estimate"] < row["high"] < 0.5


def test_importing_every_known_yes_does_not_inflate_the_share(measured_copy):
    def is_yes(text):
        # No classifier can learn this, but one that has trained on a sentence will remember it.
        return zlib.crc32(text.encode()) % 4 == 0

    store, sheet = measured_copy, measured_copy.home / "marked.csv"
    save_construct(store, "marked", "The sentence is one that I have marked.", [], "ada")
    label_at_random(store, "marked", 500, is_yes)
    with store.connect() as files:
        every = files.sql(MARENPORT.replace("position", "fingerprint, text", 1)).df()
    yeses = every[every["text"].map(is_yes)]
    yeses.drop_duplicates(KEY).assign(label=1).to_csv(sheet, index=False)
    command(store, "import", sheet, "--coder", "bo", "--construct", "marked")
    attach_labels(store)
    run(store, train_linear, score, steps.pool_documents)
    row, truth = marenport(store, "marked"), len(yeses) / len(every)
    assert [row["low"], row["design_low"]] == pytest.approx([truth] * 2, abs=0.005)
    assert truth <= row["estimate"] < truth + 0.04 and truth <= row["design_estimate"] < truth + 0.04


def test_threats_that_an_encoder_picked_out_are_not_counted_twice(measured_copy):
    store, before = measured_copy, marenport(measured_copy, "threat")
    with store.connect() as files:
        missed = files.sql(f"""SELECT DISTINCT volume, document, fingerprint, 'enriched' AS sample, 1 AS threat,
            1 AS degree, 0 AS issued FROM ({MARENPORT}) JOIN sentences USING (volume, document, position)
            ANTI JOIN error_labels USING (fingerprint) ORDER BY ALL LIMIT 20""").df()
    shares = {}
    for name in (ENCODER_PICKED_FILES[0], "picked-by-score.csv"):
        missed.to_csv(path := store.settings.default_labels / name, index=False)
        attach_labels(store)
        shares[name] = marenport(store, "threat")["estimate"]
        path.unlink()
    assert len(missed) == 20
    assert shares[ENCODER_PICKED_FILES[0]] == before["estimate"] < shares["picked-by-score.csv"]


def test_whole_months_and_shipped_scores_teach_the_fit_but_are_no_groups_own(measured_copy):
    store = measured_copy

    def correcting():
        row = marenport(store, "threat")
        with store.connect() as files:
            return row["labels"], len(Estimator.load(files, "threat").model.labels)

    own, every = correcting()
    (store.settings.default_labels / MONTHS_FILE).parent.mkdir()
    with store.connect() as files:
        month = files.sql("""SELECT DISTINCT volume, document, fingerprint, 0 AS threat, 0 AS degree, 0 AS issued
            FROM sentences JOIN documents USING (volume, document) WHERE date_trunc('month', date) = '1961-08-01'""")
        month.to_csv(str(store.settings.default_labels / MONTHS_FILE))
    still_own, with_month = correcting()
    assert still_own == own and with_month > every

    run(store, steps.fit_errors)
    ship_scores(store, Scorer(store), {name: f"other {name}" for name in ("threat", "danger", "issued")})
    # The other scorer is the same model here, so scoring again and predicting the context must change nothing.
    shipped = pd.read_parquet(store.settings.default_labels / SCORES_FILE).set_index("classifier")
    again = shipped.loc["other threat", ["probability", "context"]].to_numpy()
    first = shipped.loc[registry.model_at(store, IN_USE).info["classifiers"]["threat"], ["probability", "context"]]
    assert again == pytest.approx(first.to_numpy(), abs=1e-4)
    store.remove("corpus/demo1962v03")
    assert correcting() == (own, with_month)

    # As in a home of the user's own documents alone.
    for volume in ("demo1961v01", "demo1962v02", "demo1961-62v04"):
        store.remove(f"corpus/{volume}")
    attach_labels(store)
    run_step(store, steps.fit_errors, only=["threat"])
    with store.connect() as files:
        assert len(Estimator.load(files, "threat").model.labels) == with_month


def test_scores_are_shipped_for_both_stages_of_the_shipped_model():
    """If not, run python -m frus_threats.measure.estimator.shipping."""
    found = pd.read_parquet(INCLUDE / "labels" / SCORES_FILE, columns=["classifier"])["classifier"]
    constructs = shipped_model.manifest()["constructs"]
    assert set(found) == {
        shipped_model.classifier_id(each, kind) for each in constructs for kind in ("cascade", "linear")
    }


@pytest.mark.parametrize("kind", ["cascade", "linear"])
def test_no_shipped_score_is_of_a_sentence_that_trained_it(kind):
    for construct in shipped_model.manifest()["constructs"]:
        rows = shipped_rows(INCLUDE / "labels" / SCORES_FILE, shipped_model.classifier_id(construct, kind))
        assert len(untrained(rows, shipped_model.classifier(construct, kind).trained)) == len(rows) > 38_000
