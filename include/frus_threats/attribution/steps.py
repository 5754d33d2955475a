"""The steps that say who fears whom."""

from frus_threats.attribution.shipped import model_version
from frus_threats.steps import Output, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import ATTRIBUTION_LABELS, ATTRIBUTIONS, CORPUS, IN_USE, MODELS, SCORES, VOICES


def _attributions_given(store: Store) -> object:
    from frus_threats.labels.attributions import attributions_given

    return attributions_given(store)


@step(reads=[CORPUS], writes=ATTRIBUTION_LABELS, watches=_attributions_given)
def match_attributions(work: Work) -> Output:
    """Find the sentence of each label of who fears whom. A user's correction replaces a default label."""
    import pandas as pd

    from frus_threats.labels.attributions import corrections, default_attributions, placed
    from frus_threats.store.keys import rows_digest

    defaults, corpus = default_attributions(work.store), work.one(CORPUS)
    labels = pd.concat([defaults[defaults.volume == work.partition], corrections(work.store, work.partition)])
    work.depends_only_on(corpus.key, rows_digest(labels.assign(order=range(len(labels)))))
    return Output({"attribution_labels": placed(work.store, corpus, labels)})


@step(reads=[CORPUS, VOICES, SCORES, ATTRIBUTION_LABELS], writes=ATTRIBUTIONS, watches=lambda _: model_version())
def attribute(work: Work) -> Output:
    """The perceiver, source and domain of each sentence that may be a threat."""
    from frus_threats.attribution.volume import attribute_volume
    from frus_threats.store.keys import rows_digest

    # After `run --quick` the threat scores are linear, and the attributions are quick too.
    store, model = work.store, MODELS.get(work.store, work.model_id)
    has_encoder = bool(model and model.info["encoders"].get("threat"))
    with work.connect() as files:
        threat = files.sql("SELECT probability FROM scores WHERE construct = 'threat' ORDER BY document, position").df()
        inputs = [record.key for record in work.records if not SCORES.holds(record)]
        work.depends_only_on(inputs, rows_digest(threat), work.watched, has_encoder)
        # A new model often differs from the one in use only in another construct.
        in_use = IN_USE.get(store)
        same = ATTRIBUTIONS.get(store, in_use.key, work.partition) if in_use else None
        if same and same.key == work.key and not work.forced:
            return Output({table: store.read(same, table) for table in same.tables})
        return Output(attribute_volume(files, work.partition, store.settings.workers if has_encoder else 0))
