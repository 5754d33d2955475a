"""The reader against real files. `benchmarks/reading.py` makes the same checks on all of them."""

import csv
import json
import lzma
import re
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
from corpus.sax_reading import as_read, read_with_expat
from nltk.stem import PorterStemmer

from frus_threats.corpus.porter import stem
from frus_threats.corpus.sentences import split
from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import read_tei

LETTERS = "frus1961-63v06"
LABELS = Path(__file__).parents[2] / "include" / "labels" / "labels.csv"


def content_of(path):
    return lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()


@pytest.fixture(scope="module", params=[LETTERS, "frus1958-60v08", "frus1969-76ve13"])
def real(request, volumes_folder):
    content = content_of(volumes_folder / f"{request.param}.xml.xz")
    volume = read_tei(request.param, content)
    return content, volume, tabulate(volume)


def test_ids_equal_the_sitemaps(real, shared):
    _, volume, _ = real
    ids = json.loads(content_of(shared / "frus" / "document-ids.json.xz"))
    assert {document.id for document in volume.documents} == set(ids[volume.id])


def test_no_text_is_lost_and_no_note_leaks(real):
    content, volume, _ = real
    assert as_read(volume) == read_with_expat(content)


def test_labels_attach(real):
    _, volume, tables = real
    keys = set(zip(*tables["sentences"].select(["document", "fingerprint"]).to_pydict().values(), strict=True))
    with LABELS.open() as file:
        found = [
            (row["document"], row["fingerprint"]) in keys for row in csv.DictReader(file) if row["volume"] == volume.id
        ]
    assert sum(found) / len(found) >= 0.97


def test_stems_are_nltks(real):
    words, nltk = set(re.findall(r"[a-z]{1,60}", real[0].decode().lower())), PorterStemmer()
    assert [word for word in words if stem(word) != nltk.stem(word)] == []


def test_the_golden_rules(shared):
    rules = [json.loads(line) for line in (shared / "sentences" / "golden-rules.jsonl").read_text().splitlines()]
    assert sum(split(rule["text"]) == rule["sentences"] for rule in rules) >= 47


def test_the_first_volume_is_read_with_its_message_and_enclosures(shared):
    content = content_of(shared / "frus" / "early-volumes" / "frus1861.xml.xz")
    volume = read_tei("frus1861", content)
    assert as_read(volume) == read_with_expat(content, {"message-of-the-president"})
    message = tabulate(volume)["documents"].to_pylist()[0]
    assert (message["kind"], message["date"]) == ("message", date(1861, 12, 3))


def test_the_letters_pass_between_two_governments(volumes_folder):
    tables = tabulate(read_tei(LETTERS, content_of(volumes_folder / f"{LETTERS}.xml.xz")))
    country = {(row["document"], row["role"]): row["country"] for row in tables["correspondents"].to_pylist()}
    routes = {document: (country[document, "sender"], country.get((document, "recipient"))) for document, _ in country}
    assert routes["d61"] == routes["d65"] == ("Soviet Union", "United States")
    assert routes["d62"] == routes["d67"] == ("United States", "Soviet Union")
    assert Counter(sender != recipient for sender, recipient in routes.values())[True] >= 110


def test_every_file_in_todays_markup_is_read(shared):
    read = {}
    for path in sorted((shared / "frus" / "current-markup").rglob("*.xml*")):
        name, content = path.name.partition(".")[0], content_of(path)
        volume = read_tei(name, content)
        assert as_read(volume) == read_with_expat(content)
        read[name] = tabulate(volume)["documents"].to_pylist()
    assert [len(read[name]) for name in ("frus1993-00v15", "frus1872p2v5", "frus1864p4")] == [0, 149, 556]
    (cable,), (note,) = read["frus1961-63v11-d48"], read["frus1961-63v11-d16"]
    assert (cable["kind"], cable["date"], cable["place"]) == ("telegram", date(1962, 10, 23), "Moscow")
    assert (note["kind"], note["date"]) == ("editorial_note", None)
