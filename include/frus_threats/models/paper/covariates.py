"""The paper's proposal: does its SVM gain from knowing who wrote to whom, and in what kind of document?"""

from itertools import product
from typing import Any

import pandas as pd

from frus_threats.models.baselines import SVM
from frus_threats.models.metrics import add_results, result_rows
from frus_threats.models.paper.sample import Sample
from frus_threats.models.paper.trials import Trials, pool
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Output, Work

# A covariate becomes one more term of each of the document's sentences.
TERMS = """
    SELECT volume, document, 'kind=' || kind AS term FROM documents
    UNION ALL SELECT volume, document, role || '=' || coalesce(person, office) FROM correspondents
    UNION ALL SELECT volume, document, role || ' seniority=' || seniority FROM correspondents
"""


def run(work: Work, sample: Sample) -> Output:
    sample = sample.alone()
    with work.connect(set(sample.labels["volume"])) as files:
        found = files.sql(f"SELECT volume || '/' || document, term FROM ({TERMS}) WHERE term IS NOT NULL").df()
    terms = found.groupby(found.columns[0])["term"].agg(sorted).to_dict()
    covariates = [terms.get(source, []) for source in sample.labels["source"]]
    work.depends_only_on(sample.key, covariates)
    add_results(work, "covariates", compare(sample, covariates, work.store.settings.workers))
    return Output()


def compare(sample: Sample, covariates: list[list[str]], workers: int) -> list[dict[str, Any]]:
    """Folds are grouped by document. Otherwise a sender's name would give away the document's other labels."""
    longer = [[*stems, *terms] for stems, terms in zip(sample.labels["stems"], covariates, strict=True)]
    plain, extended = Trials(sample.labels), Trials(sample.labels.assign(stems=pd.Series(longer)))
    folds, bootstrap = plain.grouped_folds(sample.rows), plain.bootstrap(sample.rows)
    # The slower fits come first, so that the cores finish together.
    fits = [*product([extended, plain], folds)]
    scores = [*map_in_processes(lambda each: each[0].scores(SVM, each[1]), fits, workers)]
    with_them, without = pool(folds, scores[: len(folds)]), pool(folds, scores[len(folds) :])
    variants = {
        "text": bootstrap.intervals(without),
        "text_and_covariates": bootstrap.intervals(with_them),
        "difference": bootstrap.differences(with_them, without),
    }
    names = {"experiment": "covariates", "collection": sample.collection, "construct": sample.construct}
    return [
        row
        for variant, metrics in variants.items()
        for row in result_rows(metrics, model=SVM.model, variant=variant, **names)
    ]
