"""Against the paper's own text and the real labels."""

import re

import numpy as np
import pandas as pd
import pytest

from frus_threats.corpus.stems import stem_texts
from frus_threats.models.baselines import NAIVE_BAYES, SVM
from frus_threats.models.paper import printed


@pytest.fixture(scope="module")
def paper(shared):
    return (shared / "paper" / "katagiri-min-2013.txt").read_text(encoding="utf-8")


def test_our_copy_of_tables_1_and_2_is_the_papers(paper):
    for counts in printed.COLLECTIONS.values():
        assert "\t".join(f"{count:,}" for count in counts) in paper
    table = [line.split("\t") for line in paper.split("NB\t\tSVM\t\n")[1].split("\n\n")[0].splitlines()]
    for model, columns in (("naive_bayes", (0, 1)), ("svm", (2, 3))):
        assert printed.STEMS[model] == [row[column] for column in columns for row in table if row[column]]


@pytest.mark.parametrize("recipe", [NAIVE_BAYES, SVM], ids=lambda recipe: recipe.model)
def test_of_the_papers_examples_each_model_ranks_a_threat_first(shared, paper, recipe, fit_predict):
    paragraphs = re.findall(r"^- “(.*)”", paper, re.MULTILINE)
    examples = [sentence for paragraph in paragraphs for sentence in paragraph.split(" / ")]
    in_italics = np.array([sentence.startswith("*") for sentence in examples])
    assert in_italics.tolist() == [True, False, True, False, True, True, False, True]
    labels = pd.read_csv(shared / "labels" / "labels.csv", dtype=str).query(
        "sample == 'random' and stratum == 'berlin'"
    )
    labels = labels.merge(pd.read_parquet(shared / "labels" / "texts.parquet"))
    train, test = stem_texts(labels["text"].tolist()).to_pylist(), stem_texts(examples).to_pylist()
    score = fit_predict(recipe, train, labels["threat"] == "1", test).score
    print(recipe.model, "threats", score[in_italics].round(2), "others", score[~in_italics].round(2))
    assert in_italics[score.argmax()]
