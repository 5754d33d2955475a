import lzma

import pytest

from frus_threats.errors import FrusError
from frus_threats.sources import SourceUnavailable, folder
from frus_threats.sources.folder import FolderSource


def fetch(path, volume):
    source = FolderSource(path)
    return source.fetch(volume, source.listing(bool)[volume])


def test_lists_wanted_volumes_in_either_form_and_nothing_else(tmp_path, caplog):
    for name in ("a.xml", "B.XML", "unwanted.xml", "._a.xml", "a (copy).xml", "a..b.xml", "notes.txt"):
        (tmp_path / name).write_bytes(b"<a/>")
    (tmp_path / "c.xml.xz").write_bytes(lzma.compress(b"<c/>"))
    assert set(FolderSource(tmp_path).listing(lambda volume: volume != "unwanted")) == {"a", "B", "c"}
    assert "a (copy)" in caplog.text
    assert (fetch(tmp_path, "B"), fetch(tmp_path, "c")) == (b"<a/>", b"<c/>")


def test_the_version_follows_the_bytes_and_a_later_change_is_refused(tmp_path):
    source, file = FolderSource(tmp_path), tmp_path / "a.xml"
    file.write_bytes(b"one")
    before = source.listing(bool)
    file.write_bytes(b"one")
    assert source.listing(bool) == before
    file.write_bytes(b"two")
    assert source.listing(bool) != before
    with pytest.raises(FrusError, match="changed between listing and reading"):
        source.fetch("a", before["a"])
    file.unlink()
    with pytest.raises(FrusError, match="withdrawn"):
        source.fetch("a", before["a"])


def test_both_forms_must_agree(tmp_path):
    (tmp_path / "a.xml").write_bytes(b"one")
    (tmp_path / "a.xml.xz").write_bytes(lzma.compress(b"one"))
    assert fetch(tmp_path, "a") == b"one"
    (tmp_path / "a.xml").write_bytes(b"two")
    with pytest.raises(FrusError, match=r"a\.xml and a\.xml\.xz .* differ"):
        fetch(tmp_path, "a")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml.xz", lzma.compress(b"volume")[:-9], "not a whole xz file"),
        ("a.xml.xz", b"<TEI/>", "not a whole xz file"),
        ("a.xml.xz", lzma.compress(bytes(100_000)), "limit"),
        ("a.xml", bytes(1001), "limit"),
        ("a.xml", None, "not a file"),
    ],
    ids=["cut short", "not xz", "explodes", "too large", "a folder"],
)
def test_a_bad_file_is_named_and_does_not_hide_the_others(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(folder, "MAX_VOLUME_BYTES", 1000)
    (tmp_path / name).mkdir() if content is None else (tmp_path / name).write_bytes(content)
    (tmp_path / "b.xml").write_bytes(b"good")
    with pytest.raises(FrusError, match=message):
        fetch(tmp_path, "a")
    assert fetch(tmp_path, "b") == b"good"


def test_an_absent_folder_is_an_error_not_an_empty_listing(tmp_path):
    with pytest.raises(SourceUnavailable, match=r"nowhere.*FRUS_SOURCE"):
        FolderSource(tmp_path / "nowhere").listing(bool)
