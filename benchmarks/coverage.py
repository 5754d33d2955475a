"""How often the estimator's 95% intervals hold the true share, in simulated archives.

    python benchmarks/coverage.py [archives for each row]

No archive follows the error model: the labels come first, clustered in documents and crises, and the scores are noisy
evidence of them.
"""

import itertools
import sys
from typing import NamedTuple

import duckdb
import numpy as np
import pandas as pd
from scipy.special import expit, logit

from frus_threats.measure.estimator import Chosen, Estimator, terms
from frus_threats.measure.estimator.fitting import fit

RATES = {"rare": 0.01, "common": 0.1}
# Standard deviations between the evidence for a positive sentence and that for a negative one.
MODELS = {"near-perfect": 5.0, "good": 3.0, "poor": 1.3}
# The chance that a sentence is drawn, in each volume.
CHANCES = (0.15, 0.15, 0.15, 0.15, 0.02, 0.02, 0, 0)
# Each splits the documents at random, so no true difference goes with it. The error model does not know `senior`.
GROUPS = ("kind", "side", "senior")
SENTENCES = "SELECT volume, document, position, probability, month, year, kind, side, senior FROM sentences"


class Archive(NamedTuple):
    files: duckdb.DuckDBPyConnection
    sentences: pd.DataFrame
    estimator: Estimator


def invent(seed, rate=0.1, model=3.0, errors="plain", chances=CHANCES, months=12, documents=12) -> pd.DataFrame:
    """Sentences with their `value`, `probability` and draw. Each volume has `months` of about `documents` each."""
    rng = np.random.default_rng(seed)
    month = np.repeat(np.arange(len(chances) * months), 1 + rng.poisson(documents - 1, len(chances) * months))
    count, periods = len(month), month.max() + 1
    of = np.repeat(np.arange(count), np.ceil(rng.lognormal(2.8, 0.8, count)).astype(int))
    crisis = np.convolve(rng.normal(0, 0.35, periods + 2), np.ones(3), "valid")
    value = rng.random(len(of)) < expit(logit(rate) - 0.4 + crisis[month] + rng.normal(0, 0.8, count))[of]
    halves = {name: (rng.random(count) < 0.5)[of] for name in GROUPS}

    seen, lean = value.astype(float), rng.normal(0, 0.15, count)[of]
    if errors == "blind spots":
        # A tenth of the months have a topic that the model half misses, and one document in 30 sets it off.
        seen *= ~((rng.random(periods) < 0.1)[month][of] & (rng.random(len(of)) < 0.5))
        lean += (rng.random(count) < 1 / 30)[of] * 1.5 + 0.08 * rng.standard_t(3, periods)[month][of]
    elif errors == "by group":
        lean += sum(0.4 * (half - 0.5) for half in halves.values())
    evidence = model * (model * (seen - 0.5) + rng.normal(size=len(of)) + lean)
    # Overconfident, and too high.
    probability = expit(1.15 * (evidence + logit(rate)) + 0.4)

    volume = month[of] // months
    inclusion = np.array(chances, float)[volume]
    drawn = rng.random(len(of)) < inclusion
    # Labels of likely sentences train the model, which then knows them by heart.
    trained = ~drawn & (errors == "trained") & (rng.random(len(of)) < 0.6 * probability**0.5)
    dates = pd.date_range("1955-01-01", periods=periods, freq="MS")
    return pd.DataFrame(
        {
            "volume": pd.Series(volume).astype("str").radd("v"),
            "document": pd.Series(of).astype("str").radd("d"),
            "position": np.arange(len(of)),
            "month": dates[month[of]],
            "year": dates.year[month[of]],
            "kind": np.where(halves["kind"], "telegram", "letter"),
            "side": np.where(halves["side"], "United States", "Soviet Union"),
            "senior": halves["senior"],
            "value": value.astype(int),
            "probability": np.where(trained, 0.02 + 0.96 * value, probability),
            "inclusion_probability": inclusion,
            "drawn": drawn,
            "trained": trained,
        }
    )


def archive(sentences: pd.DataFrame) -> Archive:
    """The tables that the estimator reads, and its fit to the drawn sentences."""
    files = duckdb.connect(config={"threads": 1})
    files.register("invented", sentences).execute(f"""
        CREATE TABLE sentences AS FROM invented;
        CREATE TABLE documents AS SELECT DISTINCT volume, document, month AS date, kind FROM sentences;
        CREATE VIEW voices AS SELECT volume, document, position, side, NULL::VARCHAR AS agency FROM sentences;
        CREATE TABLE document_scores AS SELECT volume, document, 'threat' AS construct, count(*) AS sentences,
            sum(probability) AS expected FROM sentences GROUP BY ALL;
        CREATE TABLE label_coverage AS SELECT volume, document, 'threat' AS construct, 0 AS left_out,
            min(inclusion_probability) AS inclusion_probability FROM sentences GROUP BY ALL;
        CREATE VIEW labelled AS SELECT volume, document, position, value, probability, drawn AS corrects,
            if(drawn, inclusion_probability, NULL) AS inclusion_probability, 'person' AS coder_kind,
            known.* EXCLUDE (volume, document), {terms.AGENCY} AS agency, {terms.SIDE} AS side
        FROM sentences JOIN ({terms.DOCUMENT_COVARIATES.format(construct="'threat'")}) AS known USING (volume, document)
        JOIN voices AS __voice USING (volume, document, position) WHERE drawn OR trained ORDER BY position""")
    labels = files.sql("FROM labelled").to_arrow_table().to_pandas()
    return Archive(files, sentences, Estimator("threat", labels, fit(labels[labels["corrects"]])))


def against_truth(made: Archive, *grains: str) -> pd.DataFrame:
    selection = made.estimator.select(Chosen(made.files, SENTENCES))
    truths = [made.sentences.groupby(grain, as_index=False).agg(truth=("value", "mean")) for grain in grains]
    rows = pd.concat(
        selection.by([g]).table.merge(truth).assign(grain=g) for g, truth in zip(grains, truths, strict=True)
    )
    return rows.assign(covered=rows["truth"].between(rows["low"] - 1e-9, rows["high"] + 1e-9)).reset_index(drop=True)


def coverage(count: int) -> pd.DataFrame:
    table = {}
    for rate, model, errors in itertools.product(RATES, MODELS, ("plain", "blind spots", "trained")):
        if model == "good" and errors == "plain":
            continue
        seeds = range(len(table) * count, (len(table) + 1) * count)
        rows = pd.concat(
            against_truth(archive(invent(seed, RATES[rate], MODELS[model], errors)), "month", "year") for seed in seeds
        ).reset_index(drop=True)
        thirds = rows.groupby(pd.qcut(rows["mean_probability"], 3), observed=True)["covered"].mean()
        design = rows.dropna(subset="design_estimate")
        table[rate, model, errors] = {
            "periods": len(rows),
            "covered": 100 * rows["covered"].mean(),
            "worst third": 100 * thirds.min(),
            "years": 100 * rows.loc[rows["grain"] == "year", "covered"].mean(),
            "width": 100 * (rows["high"] - rows["low"]).median(),
            "design covered": 100 * design["truth"].between(design["design_low"], design["design_high"]).mean(),
            "design bias": 100 * (design["design_estimate"] - design["truth"]).mean(),
            "its error": 100 * (design["design_estimate"] - design["truth"]).sem(),
        }
    return pd.DataFrame(table).T


def few_errors_seen(count: int) -> float:
    """3,000 sentences, 150 labels, and a flawless model but for 15 positives that it misses."""
    covered = []
    for seed in range(count):
        rng = np.random.default_rng(seed)
        sentences = invent(seed, chances=(0.05,), months=14)[:3000]
        missed = sentences.index.isin(rng.choice(sentences.index[sentences["value"] == 0], 15, replace=False))
        sentences = sentences.assign(
            probability=sentences["value"].clip(0.0001, 0.9999),
            value=sentences["value"] | missed,
            drawn=rng.permutation(len(sentences)) < 150,
        )
        covered.append(against_truth(archive(sentences), "volume")["covered"].item())
    return 100 * np.mean(covered)


if __name__ == "__main__":
    archives = int(sys.argv[1]) if sys.argv[1:] else 8
    print(coverage(archives).to_string(float_format="{:.2f}".format), end="\n\n")
    print(f"With few errors seen, {few_errors_seen(archives * 8):.0f}% cover.")
