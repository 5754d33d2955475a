"""From a sheet or a folder to a volume: what is sound loads. The rest is named, and keeps its last good version."""

from collections import defaultdict
from itertools import compress
from unicodedata import normalize

from frus_threats.archives.own.countries import country_named
from frus_threats.archives.own.dates import DateReader
from frus_threats.archives.own.folder import folder_drafts
from frus_threats.archives.own.ids import made_ids, safe_id
from frus_threats.archives.own.records import Draft, Fault, Outcome, OwnDocument, OwnVolume, first_faults
from frus_threats.archives.own.sheet import sheet_drafts
from frus_threats.archives.own.texts import one_line
from frus_threats.collections import OwnFiles
from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.errors import FrusError

UNDATED = "has no date, so it is in no series."
HOLDS_BACK = "Until it is mended, no document that was loaded before is removed."
Version = tuple[Draft, OwnDocument]


@garbage_collection_paused()
def gather(files: OwnFiles, last_good: list[OwnDocument]) -> OwnVolume:
    found = folder_drafts(files, last_good) if files.path.is_dir() else sheet_drafts(files)
    earlier = {document.id: document for document in last_good}
    # A row that cannot be cut into cells could be any of the earlier documents.
    unreadable = [draft for draft in found if draft.cells is None]
    faults = [Fault(draft.place, f"{draft.fault} {HOLDS_BACK}" if earlier else draft.fault) for draft in unreadable]
    documents = dict(earlier) if unreadable else {}
    for id, versions in _by_id([draft for draft in found if draft.cells is not None], files, last_good).items():
        if chosen := _choose(versions, earlier.get(id), faults):
            documents[id] = chosen._replace(id=id)
    if not documents:
        raise FrusError(" ".join([f"{files.path} has no document that loads.", *first_faults(faults)]))
    # So that the order of rows changes nothing. An undated one comes last, and so is read as of the latest year.
    return OwnVolume(sorted(documents.values(), key=lambda each: (not each.date, each.date, each.id)), faults)


def _by_id(drafts: list[Draft], files: OwnFiles, last_good: list[OwnDocument]) -> dict[str, list[Version]]:
    written = {draft.cells.get("date", ""): draft.place for draft in reversed(drafts) if draft.cells}
    dates = DateReader(dict(reversed(written.items())), files)
    documents = [_document(draft, dates) for draft in drafts]
    given = {document.id for document in documents}
    unnamed = list(compress(documents, (not document.id for document in documents)))
    made = iter(made_ids(unnamed, [document for document in last_good if document.id not in given]))
    by_id = defaultdict(list)
    for draft, document in zip(drafts, documents, strict=True):
        by_id[document.id or next(made)].append((draft, document))
    return by_id


def _document(draft: Draft, dates: DateReader) -> OwnDocument:
    """Notes in the draft what is wrong with it."""
    columns, date = {name: one_line(cell) for name, cell in (draft.cells or {}).items()}, ""
    try:
        date = dates.read(columns.pop("date", ""))
    except ValueError as error:
        draft.fault = draft.fault or str(error)
    if not draft.paragraphs:
        draft.fault = draft.fault or "has no text."
    id = draft.id and safe_id(normalize("NFC", draft.id))
    return OwnDocument(id, date, draft.paragraphs, columns, draft.read_from, draft.remark)


def _choose(versions: list[Version], earlier: OwnDocument | None, faults: list[Fault]) -> OwnDocument | None:
    """The document that an id stands for. Of several, it is the one that was loaded before, or else the first."""
    sound = [(draft, document) for draft, document in versions if not draft.fault]
    same = [each for each in sound if earlier and each[1].paragraphs == earlier.paragraphs]
    choices = same or (sound if len(sound) == 1 or not earlier else [])
    chosen, document = choices[0] if choices else (None, earlier)
    for draft, _ in versions:
        if draft is not chosen:
            other = chosen or next((each for each, _ in versions if each is not draft), draft)
            repeat = f"has the same id, {draft.id[:100]!r}, as" if draft.id else "is the same in every cell as"
            outcome: Outcome = "last_good_version" if earlier and not chosen else "left_out"
            faults.append(Fault(draft.place, draft.fault or f"{repeat} {other.place}.", outcome))
    if chosen and document:
        remarks = [chosen.remark, chosen.unlisted, "" if document.date else UNDATED, _on_country(document)]
        faults += [Fault(chosen.place, remark, "loaded") for remark in remarks if remark]
    return document


def _on_country(document: OwnDocument) -> str:
    written = document.columns.get("country")
    if not written or country_named(written, int(document.date[:4]) if document.date else None):
        return ""
    return f"has the country {written[:100]!r}, which is no actor's name or ISO code. It is kept as it is written."
