import argparse

import pytest
from sources.invented import BASE, VOLUME, tei

from frus_threats.cli.doctor import add_commands
from frus_threats.store import Store


@pytest.fixture
def doctor(settings_for, capsys):
    def run(source, *options):
        parser = argparse.ArgumentParser()
        add_commands(parser.add_subparsers())
        args, store = parser.parse_args(["doctor", *options]), Store(settings_for(source))
        code = args.handler(args, store)
        assert store.records() == {}
        return code, capsys.readouterr().out

    return run


def test_a_folder_and_github_are_read_whole(doctor, tmp_path):
    (tmp_path / f"{VOLUME}.xml").write_bytes(tei())
    for source in (tmp_path, "github"):
        code, output = doctor(source)
        assert (code, output.count("\nok ")) == (0, 3)
        assert "documents: 5; with a title: 5; with a date: 2" in output


def test_the_site_costs_five_requests(doctor, server):
    code, output = doctor("site")
    assert (code, len(server.log)) == (0, 5)
    assert "documents: 1; with a title: 1; with a date: 1; with text: 1" in output


@pytest.mark.parametrize(
    ("old", "message"), [(b"content-container", "FAILED fetching"), (b"tei-dateline", "FAILED reading")]
)
def test_a_changed_site_fails_at_the_step_that_no_longer_fits(doctor, server, old, message):
    server.pages[f"{BASE}/d2"] = server.pages[f"{BASE}/d2"].replace(old, b"new")
    code, output = doctor("site")
    assert code == 1
    assert message in output


def test_a_volume_that_is_not_listed_is_named(doctor):
    code, output = doctor("github", "--volume", "frus1999")
    assert code == 1
    assert "frus1999 is not among them" in output
