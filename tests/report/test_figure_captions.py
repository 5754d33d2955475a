"""What a figure compares, and what its caption says of it."""

import pytest

import frus_threats
from frus_threats.errors import FrusError

# The first in order is of one sentence.
PARTS = """CASE WHEN volume = 'demo1961v01' AND document = 'd2' AND position = 1 THEN 'a'
    WHEN position % 3 = 0 THEN 'b' WHEN position % 3 = 1 THEN 'c' ELSE 'd' END AS part"""


@pytest.fixture
def draw(measured):
    return lambda **choices: frus_threats.figure("marenport", home=measured.home, **choices)


def test_a_comparison_keeps_to_the_named_groups_and_their_reference(draw):
    figure = draw(by=PARTS, groups="d", against="c", grain="year", compare=True)
    assert {*figure.data.part} == {"c", "d"} and figure.caption.count("percentage points") == 1
    points = figure.data[figure.data.period.notna() & ~figure.data.few_sentences]
    [_, top] = figure.panels[0]["layer"][0]["encoding"]["y"]["scale"]["domain"]
    assert top == pytest.approx(1.05 * points.high.max())
    assert "against d: c, " in draw(by=PARTS, groups=["d", "c"], compare=True).caption
    with pytest.raises(FrusError, match="Name another"):
        draw(by=PARTS, groups="d", compare=True)


def test_a_tiny_group_is_neither_the_reference_nor_the_highest(draw):
    assert "against b: " in draw(by=PARTS, compare=True).caption
    assert "highest" not in draw(by=PARTS, groups="a").caption
    assert "among the groups with 50 sentences or more" in draw(by=PARTS, groups=["a", "b"]).caption


def test_the_caption_says_what_holding_adjusts_or_why_nothing_is_left(draw):
    figure = draw(events={"1961-07-01": "Closure"}, compare=True, holding="year")
    after = figure.rows[-1]
    assert f"on {after['compared']:,} of the later {after['sentences']:,} sentences" in figure.caption
    assert "shares are not adjusted" in figure.caption and "a change of" not in figure.caption
    caption = draw(events={"1962-01-01": "New year"}, compare=True, holding="year").caption
    assert "from then on. There is no difference to give" in caption


@pytest.mark.parametrize("choices", [{"where": "year = 1961"}, {"by": "kind"}, {"source": "Soviet Union"}])
def test_a_note_says_why_there_are_no_regimes(draw, choices):
    assert draw(regimes=True, **choices).notes[-1].startswith("There is no strip of regimes, as")


def test_the_names_of_numbered_and_crossed_groups_can_be_told_apart(draw):
    figure = draw(by=[PARTS, "year"], compare=True)
    assert "against year 1961: b, year 1962, " in figure.caption
    assert "(“a, year 1961”)" in figure.notes[-1]
