"""The shipped encoder is small. It learns from a large one, which learns from the labels and then scores the corpus."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from frus_threats.models.encoder.build import Build
from frus_threats.models.encoder.cache import packed
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.store import write_whole

log = logging.getLogger(__name__)
TEACHER = Recipe(
    "cross-encoder/nli-deberta-v3-large@bab4bc7178836f731dcfd18c06ca9def0a137712",
    layers=None,
    learning_rate=2.5e-5,
    frozen_share=0.25,
    batch_tokens=3000,
)
STUDENT = Recipe(layers=8, learning_rate=2.5e-4, frozen_share=0, batch_tokens=8000, epochs=4)
# The student reads the share of the corpus that the teacher scores highest, and one in five of the rest.
HIGHEST_SHARE, ONE_IN = 0.3, 5
# Softer probabilities tell the student how plain sentences differ too (Hinton, Vinyals and Dean 2015).
TEMPERATURE = 2


def teacher_logits(teacher: Build, corpus: list[str], folder: Path, threads: int) -> pd.DataFrame:
    """A row for each sentence and a column for each construct."""
    if not (file := folder / "logits.npz").exists():
        from frus_threats.models.encoder.training import best_device, predict

        teacher.fine_tune(folder, threads)
        log.info("Scoring %d sentences with the teacher", len(corpus))
        network, tokens = teacher.network(folder).to(best_device()), teacher.vocabulary.tokens(corpus)
        write_whole(file, packed(logits=predict(network, tokens, teacher.recipe.batch_tokens)))
    with np.load(file) as stored:
        return pd.DataFrame(stored["logits"].astype(float), corpus, teacher.targets.columns)


def student_targets(logits: pd.DataFrame) -> pd.DataFrame:
    highest = logits.max(axis=1)
    read = (highest > highest.quantile(1 - HIGHEST_SHARE)) | (np.arange(len(logits)) % ONE_IN == 0)
    return expit(logits[read] / TEMPERATURE)
