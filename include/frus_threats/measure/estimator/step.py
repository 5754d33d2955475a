"""The rows of error_labels and error_effects: gathering a construct's labels, and fitting to them."""

from pathlib import Path

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.labels.defaults import BUILT_IN, ENCODER_PICKED_FILES, SCORES_FILE, is_listed, with_danger
from frus_threats.labels.training import labelled_sentences
from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.chosen import SENTENCE
from frus_threats.measure.estimator.fitting import fit
from frus_threats.models import registry
from frus_threats.models.classifier import Classifier, untrained
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.examples import Examples, with_own
from frus_threats.models.out_of_fold import out_of_fold
from frus_threats.models.shipped import files as shipped_model
from frus_threats.steps import Output, Work
from frus_threats.store import Record, Store
from frus_threats.store.datasets import LABELS, MODELS, ModelInfo
from frus_threats.store.keys import rows_digest
from frus_threats.store.query import literal

# The fewest random labels that a fit takes, however many of them are positive.
MIN_LABELS_TO_FIT = 50
KEY = ["volume", "document", "fingerprint"]
# In the folder of the default labels.
MONTHS_FILE = "validation/months.csv"
PLACED = """
    SELECT volume, document, fingerprint, value, min(position) AS position, 'random' AS sample
    FROM months JOIN sentences USING (volume, document, fingerprint) WHERE in_frame GROUP BY ALL
"""
SCORED = """
    SELECT volume, document, position, probability::DOUBLE AS probability, archive, month, kind, context,
        {agency} AS agency, {side} AS side, speaker
    FROM wanted LEFT JOIN (FROM scores WHERE construct = {construct}) USING (volume, document, position)
    LEFT JOIN ({documents}) USING (volume, document) LEFT JOIN voices AS __voice USING (volume, document, position)
"""


def fit_construct(work: Work) -> Output:
    store, construct = work.store, work.partition
    model = MODELS.get(store, work.model_id)
    if not model or not (classifier := model.info["classifiers"].get(construct)):
        return Output()
    # Most volumes have no label, and a change to one of those needs no look at the labels.
    work.stop_if_read_is_same(classifier)
    everyone, people = (labelled_sentences(store, construct, people_only=each) for each in (False, True))
    everyone, people = with_own(store, construct, everyone), people.assign(own=True)
    months = whole_months(store.settings.default_labels / MONTHS_FILE, construct)
    volumes = {*everyone["volume"].unique(), *months["volume"].unique()}
    with work.connect(volumes) as files:
        scored = with_scores(files, construct, everyone)
        months = with_scores(files, construct, files.register("months", months).sql(PLACED).df().assign(own=False))
    in_use = registry.load_classifier(store, classifier)
    scored, trained = _without_picked(store, scored, in_use), in_use.trained
    scored, months = mark_correcting(scored, trained), mark_correcting(months, trained)
    scored = _rescored(work, model, scored, everyone, trained)
    shipped = shipped_rows(store.settings.default_labels / SCORES_FILE, classifier)
    standards = {"everyone": _extended(_extended(scored, months[months["corrects"]]), shipped)}
    if len(people):
        standards["people"] = _peoples(
            work, scored, people, trained[:0] if _is_shipped(construct, classifier) else trained
        )
    frames = store.read(work.one(LABELS), "label_coverage").drop_columns("frames").to_pandas()
    felt = [*standards.values(), frames[frames["construct"] == construct]]
    work.reads_only(volumes, classifier)
    work.depends_only_on(work.model_id, [rows_digest(each) for each in felt])

    labels, effects = [], []
    for standard, rows in standards.items():
        names = {"construct": construct, "standard": standard, "model_id": work.model_id}
        labels.append(rows.assign(ordinal=np.arange(len(rows)), **names))
        if rows["corrects"].sum() >= MIN_LABELS_TO_FIT:
            effects.append(fit(rows[rows["corrects"]]).assign(**names))
    tables = {"error_labels": pd.concat(labels), "error_effects": pd.concat(effects or [pd.DataFrame()])}
    return Output(tables)


def with_scores(files: DuckDBPyConnection, construct: str, labels: pd.DataFrame) -> pd.DataFrame:
    """The labels of in-frame sentences, each with its score and covariates."""
    labels = labels.drop(columns=["text", "stems", "date", "in_frame", "stratum"], errors="ignore")
    labels = labels.astype({"volume": "str", "document": "str", "position": int})
    name = literal(construct)
    documents = terms.DOCUMENT_COVARIATES.format(construct=name)
    query = SCORED.format(construct=name, documents=documents, agency=terms.AGENCY, side=terms.SIDE)
    scored = files.register("wanted", labels[SENTENCE]).sql(query).to_arrow_table().to_pandas()
    # Only the sentences of the frame have a voice.
    return labels.merge(
        scored.dropna(subset=["probability", "context", "speaker"]).drop(columns="speaker")
    ).sort_values(SENTENCE, ignore_index=True)


def _without_picked(store: Store, labels: pd.DataFrame, classifier: Classifier) -> pd.DataFrame:
    """An encoder picks out the threats that a weaker model scores low. Were those counted as known, that model's scores
    would count them again, among the sentences that are left."""
    is_default = ~labels["own"] & (labels["coder_kind"] == "model") & (labels["sample"] != "random")
    picked = labels[is_default & is_listed(store, labels, ENCODER_PICKED_FILES)]
    left_out = untrained(picked, classifier.trained) if classifier.second else picked
    return labels.drop(left_out.index).reset_index(drop=True)


def mark_correcting(labels: pd.DataFrame, trained: np.ndarray) -> pd.DataFrame:
    """A model scores the sentences that it has trained on too well, so their errors would stand for no others."""
    is_new = ~np.isin(text_keys(labels["fingerprint"]), trained)
    is_random = labels["sample"] == "random"
    marked = labels.assign(corrects=is_random & is_new, selected=~is_random & labels["own"])
    return marked.drop(columns=["sample", "own"])


def _rescored(
    work: Work, model: Record[ModelInfo], scored: pd.DataFrame, texts: pd.DataFrame, trained: np.ndarray
) -> pd.DataFrame:
    """A user may have selected sentences by their answer, and what those leave is then unlike the random sample.

    So they count as unlabelled, with a score that their label has not moved.
    """
    learnt = scored["selected"] & np.isin(text_keys(scored["fingerprint"]), trained)
    if not learnt.any():
        return scored
    rows = scored.loc[learnt, SENTENCE].merge(texts)
    anew = pd.Series(out_of_fold(work.store, model, work.partition, rows), scored.index[learnt])
    return scored.assign(probability=anew.reindex(scored.index).fillna(scored["probability"]))


def whole_months(file: Path, construct: str) -> pd.DataFrame:
    """Every sentence of some months that were drawn at random. They show how errors cluster, which scattered labels
    hardly do."""
    if not file.exists() or construct not in BUILT_IN:
        return pd.DataFrame(columns=[*KEY, "value"]).astype(dict.fromkeys(KEY, "str") | {"value": int})
    rows = pd.read_csv(file, dtype=dict.fromkeys(KEY, "str"))
    return rows[KEY].assign(value=with_danger(rows)[construct].astype(int))


def shipped_rows(file: Path, classifier: str) -> pd.DataFrame:
    """The default random labels with their scores, if those were shipped for this classifier."""
    if not file.exists():
        return pd.DataFrame()
    rows = pd.read_parquet(file, filters=[("classifier", "==", classifier)])
    return rows.astype({"probability": float, "context": float})


def _extended(labels: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Adds default labels that only teach the fit. Having no position, they are never counted as a group's own."""
    if more.empty:
        return labels
    new = more[~pd.MultiIndex.from_frame(more[KEY]).isin(pd.MultiIndex.from_frame(labels[KEY]))]
    new = new.assign(position=np.nan, corrects=True, selected=False, coder_kind="model").reindex(columns=labels.columns)
    return pd.concat([labels, new], ignore_index=True)


def _is_shipped(construct: str, classifier: str) -> bool:
    """Then it has trained on no person's label."""
    return construct in BUILT_IN and any(
        classifier == shipped_model.classifier_id(construct, kind) for kind in ("cascade", "linear")
    )


def _peoples(work: Work, scored: pd.DataFrame, people: pd.DataFrame, trained: np.ndarray) -> pd.DataFrame:
    """Only people's labels have a value. A model's label moves its sentence's score halfway to it."""
    # Where a score trained on a model's label, a person's may still correct it.
    trainable = text_keys(Examples.load(work.store, work.partition).training["fingerprint"])
    people = mark_correcting(people, np.intersect1d(trained, trainable))
    flags = {"corrects": bool, "selected": bool}
    answers = ["value", *flags, "inclusion_probability", "coder_kind"]
    rows = scored.drop(columns=answers, errors="ignore").merge(people[[*SENTENCE, *answers]], "left")
    if people["corrects"].sum() < MIN_LABELS_TO_FIT:
        return rows.dropna(subset="value").astype(flags)

    given = work.store.read(work.one(LABELS), "given_labels").to_pandas().rename(columns={"given_document": "document"})
    given = given[(given["construct"] == work.partition) & (given["coder_kind"] == "model") & ~given["superseded"]]
    by_models = rows[KEY].merge(given.groupby(KEY, as_index=False)["value"].mean(), "left")["value"]
    rows["probability"] = (rows["probability"] + by_models.fillna(rows["probability"])) / 2
    return rows.fillna(dict.fromkeys(flags, False) | {"coder_kind": "model"}).astype(flags)
