"""Finding a row's document again, where a spreadsheet has made 7 of the id 007, or 6/4/1961 of 1961-06-04."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.collections import is_own
from frus_threats.labels.journal import Answer, open_journal
from frus_threats.labels.matching import corpus_records
from frus_threats.store import Store

# By volume and fingerprint, the documents that hold the sentence.
type Holders = dict[tuple[str | None, str], set[str]]

RECORDED = """
SELECT document, fingerprint FROM drawn WHERE volume = :volume
UNION SELECT document, fingerprint FROM answers WHERE volume = :volume
"""


class OwnDocuments:
    """FRUS's ids start with a letter, so only a user's own can be taken for numbers or dates."""

    def __init__(self, store: Store, answers: Iterable[Answer]) -> None:
        wanted = defaultdict(set)
        for answer in answers:
            if answer.volume and is_own(answer.volume):
                wanted[answer.volume].add(answer.fingerprint)
        self._recorded: Holders = defaultdict(set)
        self._loaded: Holders = defaultdict(set)
        with open_journal(store) as journal:
            for volume in wanted:
                for document, fingerprint in journal.execute(RECORDED, {"volume": volume}):
                    self._recorded[volume, fingerprint].add(document)
        for volume, corpus in corpus_records(store, wanted).items():
            sentences = store.read(corpus, "sentences", ["document", "fingerprint"])
            for row in sentences.filter(pc.is_in(sentences["fingerprint"], pa.array(wanted[volume]))).to_pylist():
                self._loaded[volume, row["fingerprint"]].add(row["document"])

    def document_of(self, answer: Answer) -> str | None:
        """The answer's own if that holds its sentence, and else the only one that was drawn, labelled or loaded."""
        known = [holders[answer.volume, answer.fingerprint] for holders in (self._recorded, self._loaded)]
        if any(answer.document in documents for documents in known):
            return answer.document
        return next((min(documents) for documents in known if len(documents) == 1), answer.document)
