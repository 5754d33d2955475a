"""A volume as Arrow tables."""

import re

import pyarrow as pa

from frus_threats.corpus.editors import classification, is_bracket
from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.corpus.headings import kind_of, parties
from frus_threats.corpus.records import Volume
from frus_threats.corpus.sentences import split_spaced
from frus_threats.corpus.stems import stem_texts

S, I, D = pa.string(), pa.int32(), pa.date32()
_SCHEMAS = {
    "volumes": {"volume": S, "title": S, "first_year": I, "last_year": I, "bad_dates": I},
    "documents": {
        "volume": S,
        "document": S,
        "ordinal": I,
        "chapter": S,
        "chapters": pa.list_(S),
        "title": S,
        "kind": S,
        "date": D,
        "place": S,
        "sender": S,
        "recipient": S,
        "source_note": S,
        "classification": S,
        "url": S,
    },
    "attachments": {
        "volume": S,
        "document": S,
        "attachment": I,
        "title": S,
        "date": D,
        "place": S,
        "sender": S,
        "recipient": S,
    },
    "paragraphs": {"volume": S, "document": S, "paragraph": I, "attachment": I, "role": S, "footnote": S, "text": S},
    "sentences": {
        "volume": S,
        "document": S,
        "position": I,
        "paragraph": I,
        "attachment": I,
        "text": S,
        "fingerprint": S,
        "in_frame": pa.bool_(),
    },
}


def covered_years(volume: str) -> tuple[int | None, int | None]:
    """The years in an id such as "frus1961-63v06"."""
    years = re.match(r"frus(\d{4})(?:-(\d{4}|\d\d))?", volume)
    if not years:
        return None, None
    first = int(years[1])
    return first, first + (int(years[2] or first) - first) % 100


def tabulate(volume: Volume) -> dict[str, pa.Table]:
    rows: dict[str, list[tuple]] = {name: [] for name in _SCHEMAS}
    rows["volumes"].append((volume.id, volume.title, *covered_years(volume.id), volume.bad_dates))
    for ordinal, document in enumerate(volume.documents, 1):
        key, header = (volume.id, document.id), document.header
        kind = "editorial_note" if document.editorial else kind_of(header.title)
        editorial = kind == "editorial_note"
        url = f"https://history.state.gov/historicaldocuments/{volume.id}/{document.id}"
        rows["documents"].append(
            (
                *key,
                ordinal,
                document.chapters[-1] if document.chapters else None,
                document.chapters,
                header.title,
                kind,
                None if editorial else header.date,
                header.place,
                *parties(header.title),
                document.source_note,
                classification(document.source_note),
                url,
            )
        )
        for number, attached in enumerate(document.attachments, 1):
            rows["attachments"].append(
                (*key, number, attached.title, attached.date, attached.place, *parties(attached.title))
            )
        position = 0
        for number, paragraph in enumerate(document.paragraphs, 1):
            role = paragraph.role
            if role in ("body", "subheading"):
                role = "editorial" if editorial else "bracket" if is_bracket(paragraph.text) else role
            rows["paragraphs"].append((*key, number, paragraph.attachment, role, paragraph.footnote, paragraph.text))
            if role in ("body", "subheading"):
                for text in split_spaced(paragraph.text):
                    position += 1
                    rows["sentences"].append(
                        (
                            *key,
                            position,
                            number,
                            paragraph.attachment,
                            text,
                            fingerprint(text),
                            role == "body" and text.count(" ") >= 2 and not is_bracket(text),
                        )
                    )
    tables = {
        name: pa.table(list(zip(*rows[name], strict=False)) or [[] for _ in columns], schema=pa.schema(columns))
        for name, columns in _SCHEMAS.items()
    }
    tables["sentences"] = tables["sentences"].add_column(7, "stems", stem_texts(tables["sentences"]["text"]))
    return tables
