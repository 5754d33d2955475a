"""What the paper prints. Katagiri and Min, "Identifying Threats in Diplomatic Correspondence", CS 229, 2013."""

# Table 1: documents, sentences, tokens.
COLLECTIONS = {
    "berlin": (6775, 260283, 30712),
    "cuba": (4931, 148859, 28969),
    "foreign-policy": (2653, 71992, 18433),
    "china": (6990, 270939, 32258),
}

# Section 2.
LABELS, POSITIVES, VOCABULARY = 7500, 438, 4012

# Section 3.1: the mean and standard deviation of 10-fold accuracy.
ACCURACY = {"naive_bayes": (0.9125, 0.0059), "svm": (0.9424, 0.0011)}

# Table 2, most informative first.
_TABLE_2 = {
    "naive_bayes": (
        "soviet would berlin the us forc could west europ german western germani said might it situat danger nuclear "
        "nato point east access weapon may action problem posit militari alli war state he believ use possibl"
    ),
    "svm": (
        "danger true seriou creat sovereignti weak tension attack violenc threat graviti grow resourc hostil road "
        "greatest invas competit induc bit battalion acceler russian fear doctrin outstand exploit split just soviet "
        "divid weapon violat war happen"
    ),
}
STEMS = {model: stems.split() for model, stems in _TABLE_2.items()}
AMONG_TEN_COMMONEST = ("soviet", "would", "the", "could", "said")

# Section 3.1.1: the ranges that the text gives for Figures 1 to 3, whose points are not printed.
TEST_POSITIVES = 136
RECALL = {"naive_bayes": (0.0, 0.10), "svm": (0.40, 0.44)}
PRECISION = {"naive_bayes": (0.0, 0.20), "svm": (0.33, 0.39)}
F1 = {
    model: tuple(2 * p * r / (p + r) if p else 0.0 for p, r in zip(PRECISION[model], RECALL[model], strict=True))
    for model in RECALL
}
