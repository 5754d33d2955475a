import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.corpus.paragraphs import paragraphs

PROSE = [
    "Soviet forces near Marienborn may close the corridors before spring, and Mr. Roe of the U.S. Mission fears "
    "that East German police would then hold every convoy. We cannot supply West Berlin by air for long.",
    "The Minister thanked Ambassador Doe for lunch. Talks resume on Monday, when General Lund returns from Paris.",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "THE ENEMY MAY LAUNCH AN\nINVASION AND THREATEN THE GARRISON WITH\nDESTRUCTION BEFORE SPRING.\n",
            ["THE ENEMY MAY LAUNCH AN INVASION AND THREATEN THE GARRISON WITH DESTRUCTION BEFORE SPRING."],
        ),
        (
            "SUBJECT: PORT\nENEMY FORCES MAY ATTACK\nPORT GARRISON BEFORE\nSPRING.",
            ["SUBJECT: PORT", "ENEMY FORCES MAY ATTACK PORT GARRISON BEFORE SPRING."],
        ),
        (
            "The enemy may launch an inva-\nsion and threat-\nen the garrison with\n\n\fdestruction. Lunch was served.",
            ["The enemy may launch an invasion and threaten the garrison with destruction. Lunch was served."],
        ),
        ("They fear that Soviet\n\n12\n\n\fForces will open ﬁre.", ["They fear that Soviet Forces will open fire."]),
        ("The Sino-\nSoviet rift of 1958-\n60 grew.", ["The Sino-Soviet rift of 1958-60 grew."]),
        ("A cease-fire is no cease-\nfire.", ["A cease-fire is no cease-fire."]),
        ("We told the U.S.\nenvoy.", ["We told the U.S. envoy."]),
        ("We told Mr.\nRoe.", ["We told Mr. Roe."]),
        (
            "We fear two things,\nnamely these:\n- a raid\n- a siege",
            ["We fear two things, namely these:", "- a raid", "- a siege"],
        ),
    ],
)
def test_wrapped_lines_are_joined(text, expected):
    assert paragraphs(text) == expected


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "lines",
    [
        ["Memorandum for the President", "We fear a Soviet attack on Berlin", "de Gaulle arrives in May", "Lunch"],
        ["We fear an attack on the U.S.", "Soviet troops are near.", "Lunch is at noon."],
        PROSE,
    ],
    ids=["unstopped", "sentences", "paragraphs"],
)
def test_whole_lines_stay_apart(lines, case, between):
    assert paragraphs(case(between.join(lines))) == [*map(case, lines)]


@given(st.integers(30, 90), st.sampled_from([str, str.lower, str.upper]), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_wrapping_at_any_margin_is_undone(margin, case, between):
    wrapped = "\n\n".join(between.join(textwrap.wrap(paragraph, margin)) for paragraph in ["Report", *PROSE])
    assert paragraphs(case(wrapped)) == [*map(case, ["Report", *PROSE])]


@given(st.text("aAb .,-\n\r\f\t“", max_size=40))
def test_no_letter_is_lost(text):
    assert [*filter(str.isalpha, "".join(paragraphs(text)))] == [*filter(str.isalpha, text)]
