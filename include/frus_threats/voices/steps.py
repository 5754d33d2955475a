"""The step that finds who speaks."""

from frus_threats.steps import Output, Work, step
from frus_threats.store.datasets import CORPUS, VOICES


@step(reads=[CORPUS], writes=VOICES)
def find_voices(work: Work) -> Output:
    """Who speaks in each sentence, and for which side."""
    from frus_threats.voices.papers import read_tables
    from frus_threats.voices.volume import voices_of

    return Output({"voices": voices_of(read_tables(work.store, work.one(CORPUS)))})
