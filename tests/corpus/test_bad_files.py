import subprocess
import sys
from contextlib import suppress

import pytest
from corpus.invented_tei import VOLUME, document, tei
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import MAX_BYTES, MAX_DOCUMENTS, MAX_MARKUP, read_tei
from frus_threats.errors import FrusError

GOOD = tei(document('<dateline><date when="1961-05-04"/></dateline><p>The quay is shut.</p>'))
LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
BAD = {
    "empty": (lambda: b"", "not well-formed"),
    "truncated": (lambda: GOOD[:-40], "cut short"),
    "other XML": (lambda: b"<html><body/></html>", "root element is html"),
    "duplicate ids": (lambda: tei(document("") * 2), "two documents have the id d1"),
    "no id": (lambda: tei(document("", attributes="")), "no usable xml:id"),
    "id is a path": (lambda: tei(document("", attributes='xml:id="../d1"')), "no usable xml:id"),
    "exploding entities": (
        lambda: tei(document("<p>&e10;</p>"), before=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]>'),
        "entit",
    ),
    "deep elements": (lambda: tei(document("<hi>" * 300 + "</hi>" * 300)), "depth"),
    "deep chapters": (lambda: tei("<div><head>A</head>" * 13 + "</div>" * 13), "nests chapters"),
    "too large": (lambda: GOOD + b" " * MAX_BYTES, "64 MiB"),
    "too many tags": (lambda: tei(document("<lb/>" * MAX_MARKUP)), "tags and attributes"),
    "too many documents": (
        lambda: tei("".join(f'<div type="document" xml:id="d{n}"/>' for n in range(MAX_DOCUMENTS + 1))),
        "20,000 documents",
    ),
}
CAPPED = """
import resource, sys
from frus_threats.corpus.tei import read_tei
from frus_threats.errors import FrusError
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
try:
    read_tei("frus1961-63v99", sys.stdin.buffer.read())
except FrusError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_by_name_within_400_mb_and_5_seconds(fault):
    content, reason = BAD[fault]
    message = subprocess.run([sys.executable, "-c", CAPPED], input=content(), capture_output=True, check=True).stdout
    assert VOLUME in message.decode()
    assert reason in message.decode()


def test_an_external_entity_is_not_read(tmp_path):
    (private := tmp_path / "private.txt").write_text("hidden words")
    before = f'<!DOCTYPE TEI [<!ENTITY file SYSTEM "{private.as_uri()}">]>'
    with pytest.raises(FrusError, match="entities") as refusal:
        read_tei(VOLUME, tei(document("<p>&file;</p>"), before=before))
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_read_the_same(encoding):
    assert read_tei(VOLUME, GOOD.decode().encode(encoding)) == read_tei(VOLUME, GOOD)


def test_the_deepest_nesting_allowed_is_read():
    content = tei(document("<p>" * 250 + "Deep words." + "</p>" * 250))
    assert read_tei(VOLUME, content).documents[0].paragraphs[-1].text == "Deep words."


@given(st.integers(0, len(GOOD)), st.integers(0, 6), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_never_a_crash(start, length, junk):
    with suppress(FrusError):
        assert len(tabulate(read_tei(VOLUME, GOOD[:start] + junk + GOOD[start + length :]))["volumes"]) == 1
