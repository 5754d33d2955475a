"""A user's bytes as text."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from frus_threats.text_files import decoded

ACCENTS = "Zoë Müller isn\u2019t ready — café talks resume."
MIXED = "talks talks talks talks talks talks 哆跋痹瑰哆跋痹瑰word, "


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example(MIXED)
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decoded(text.encode(), "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_what_windows_saves_gives_the_same_text(encoding):
    assert decoded(ACCENTS.encode(encoding), "a.txt") == ACCENTS
