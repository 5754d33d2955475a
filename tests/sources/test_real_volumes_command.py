import lzma

import pytest
from real_volumes import BENCHMARKED, TESTED, fetch, volume_file
from sources.invented import VOLUME, tei

from frus_threats.errors import FrusError


def test_volumes_are_fetched_once_and_a_missing_one_is_named(server, monkeypatch, tmp_path):
    monkeypatch.setenv("FRUS_SOURCE", "github")
    with pytest.raises(FrusError, match=r"could not be fetched .*: frus0000\.$"):
        fetch(["frus0000", VOLUME], tmp_path / "volumes")
    assert lzma.decompress(volume_file(VOLUME, tmp_path / "volumes").read_bytes()) == tei()
    server.log.clear()
    fetch([VOLUME], tmp_path / "volumes")
    assert not server.log


def test_the_site_is_not_crawled_for_them(server, monkeypatch, tmp_path):
    monkeypatch.setenv("FRUS_SOURCE", "site")
    with pytest.raises(FrusError, match="read TEI"):
        fetch([VOLUME], tmp_path / "volumes")
    assert not server.log


def test_the_benchmarks_volumes_include_the_tests():
    assert set(TESTED) <= set(BENCHMARKED)
