"""The kinds of record that several parts of the package read, and what their `info` holds."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from frus_threats.store.record import Record
from frus_threats.store.store import SET_ASIDE, Store


@dataclass(frozen=True)
class Dataset[Info = Any]:
    """Records named <prefix>, or <prefix>/<partition>. With `by_model`, a model's id comes after the prefix."""

    prefix: str
    # What it is partitioned by. None for one record in all.
    per: Literal["volume", "collection", "construct", "id"] | None = None
    tables: tuple[str, ...] = ()
    # Each model has records of its own, and they are shown only while that model is in use.
    by_model: bool = False

    def name(self, *parts: str) -> str:
        return "/".join([self.prefix, *filter(None, parts)])

    def holds(self, record: Record) -> bool:
        # The first test spares building two strings for each of the archive's ten thousand records.
        return record.name.startswith(self.prefix) and f"{record.name}/".startswith(f"{self.prefix}/")

    def get(self, store: Store, *parts: str) -> Record[Info] | None:
        return store.record(self.name(*parts))

    def started(self, store: Store) -> set[str]:
        """The partitions that have a record, or had one that was damaged."""
        names = (*store.names(self.prefix), *store.names(self.prefix, SET_ASIDE))
        return {name.removeprefix(f"{self.prefix}/") for name in names}

    def all(self, store: Store) -> dict[str, Record[Info]]:
        """By what follows the prefix in their names."""
        return {name.removeprefix(f"{self.prefix}/"): record for name, record in store.records(self.prefix).items()}


class RawInfo(TypedDict):
    sha256: str
    format: str
    archive: str


class CorpusInfo(TypedDict):
    title: str
    documents: int
    sentences: int
    # The hashes of the raw file and of the reader's code.
    sha256: str
    reader: str


State = Literal["loaded", "no_documents", "missing", "withdrawn", "set_aside"]


class StateInfo(TypedDict):
    state: State
    reason: str | None
    sha256: str | None
    warnings: list[str]


class CollectionInfo(TypedDict):
    volumes: list[str]
    documents: int
    sentences: int
    # What is wrong with its definition.
    fault: str | None


class FaultsInfo(TypedDict):
    # Lines that name what is wrong in a user's files.
    faults: list[str]


class LabelsInfo(TypedDict):
    labels: int
    attached: int
    unattached: int
    by_people: int
    missing_volumes: list[str]
    constructs: list[str]


class ClassifierInfo(TypedDict):
    # A hash of the features of some fixed sentences, as they were when it was trained.
    features: str


class EncoderInfo(TypedDict):
    recipe: dict[str, object]
    recipe_key: str
    constructs: list[str]
    sentences: int


class ModelInfo(TypedDict):
    # The first three are by construct.
    classifiers: dict[str, str]
    encoders: dict[str, str]
    decisions: dict[str, str]
    # Pairs of a challenger and the classifier that it lost to.
    refused: list[tuple[str, str]]


class ChosenInfo(TypedDict):
    pinned: bool


class InUseInfo(ChosenInfo):
    since: str
    history: list[str]


class SealedInfo(TypedDict):
    model_id: str
    # For each construct: f1, low, high, labels and positives.
    constructs: dict[str, dict[str, float]]
    results_key: str


class ExperimentInfo(TypedDict, total=False):
    collection: str
    construct: str
    labels: int
    positives: int
    coder_kinds: dict[str, int]
    run_id: str
    # By model, then by metric.
    metrics: dict[str, dict[str, float]]


class PublishedInfo(TypedDict):
    waiting: str | None
    notices: list[str]
    # The database's size and time as it was left. If they differ, somebody has written to it.
    stamp: list[int]


RAW = Dataset[RawInfo]("raw", "volume")
RAW_FILE = "volume.zst"
CORPUS = Dataset[CorpusInfo](
    "corpus",
    "volume",
    ("volumes", "documents", "attachments", "paragraphs", "sentences", "redactions", "persons", "correspondents"),
)
STATES = Dataset[StateInfo]("states", "volume", ("volume_states", "checks"))
COLLECTIONS = Dataset[CollectionInfo]("collections", "collection", ("collections",))
DOCUMENT_COLUMNS = Dataset[FaultsInfo]("document_columns", tables=("document_columns", "document_faults"))
EVENTS = Dataset[FaultsInfo]("events", tables=("events",))
MENTIONS: Dataset = Dataset("mentions", "volume", ("mentions",))
VOICES: Dataset = Dataset("voices", "volume", ("voices",))
ACTORS: Dataset = Dataset("actors", tables=("actors",))
LABEL_PLACES: Dataset = Dataset("label_places", "volume", ("label_places",))
LABELS = Dataset[LabelsInfo](
    "labels",
    tables=(
        *("given_labels", "label_history", "random_draws", "label_coverage", "memo_labels"),
        *("agreement", "disagreements", "constructs"),
    ),
)
CLASSIFIERS = Dataset[ClassifierInfo]("classifiers", "id")
ENCODERS = Dataset[EncoderInfo]("encoders", "id")
# An encoder's outputs for a volume, or for the labels.
ENCODED: Dataset = Dataset("encoded", "id")
MODELS = Dataset[ModelInfo]("models", "id", ("models",))
# The model that the gate or a user chose, and the one whose results are shown. The key of each is the model's id.
CHOSEN = Dataset[ChosenInfo]("chosen")
IN_USE = Dataset[InUseInfo]("in_use", tables=("model_in_use",))
SCORES: Dataset = Dataset("scores", "volume", ("scores",), by_model=True)
ATTRIBUTION_LABELS: Dataset = Dataset("attribution_labels", "volume", ("attribution_labels",))
ATTRIBUTIONS: Dataset = Dataset(
    "attributions", "volume", ("attributions", "pair_probabilities", "pair_scores", "document_actors"), by_model=True
)
SERIES: Dataset = Dataset("measure/series", "collection", ("series",), by_model=True)
DYAD_SERIES: Dataset = Dataset("measure/dyad_series", "collection", ("dyad_series",), by_model=True)
DOCUMENT_SCORES: Dataset = Dataset("measure/documents", "volume", ("document_scores",), by_model=True)
ERROR_MODELS: Dataset = Dataset("measure/errors", "construct", ("error_labels", "error_effects"), by_model=True)
SEALED = Dataset[SealedInfo]("sealed", tables=("sealed_predictions",))
# One record for each run of an experiment. None is ever replaced.
RESULTS: Dataset = Dataset("results", "id", ("results",))
PAPER_CV = Dataset[ExperimentInfo]("paper/cross_validation")
PUBLISHED = Dataset[PublishedInfo]("published")
