import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.archives.own.dates import DateReader, first_day
from frus_threats.collections import OwnFiles
from frus_threats.errors import FrusError


def read(*written, **settings):
    places = {text: f"row {number}" for number, text in enumerate(written, 2)}
    reader = DateReader(places, OwnFiles("documents", Path("a.csv"), **settings))
    return [reader.read(text) for text in written]


@pytest.mark.parametrize(
    ("date", "forms"),
    [
        ("1961-06-04", "1961/6/4|19610604|1961.06.04.|1961-06-04 00:00:00|1961-06-04T23:30:00.5-05:00|1961–06–04"),
        ("1961-06-04", "4 June 1961|June 4th, 1961|Sunday, 4 Jun. 1961|04jun1961|4-Jun-1961|[June 4, 1961]"),
        ("1961-06-04", "4th of June 1961|June 4, 1961 at 9:30 p.m.|Sun Jun 04 23:00:00 +0000 1961|1961-06-04T10:00Z"),
        ("1961-06", "1961-06|June 1961|6/1961|Jun-1961"),
        ("1961", "1961|1961.0"),
        ("", "|NA|n.d.|undated"),
    ],
)
def test_dates_as_people_write_them(date, forms):
    assert dict.fromkeys(forms.split("|"), date) == {form: read(form)[0] for form in forms.split("|")}


@given(st.dates(datetime.date(1500, 1, 1), datetime.date(2100, 12, 31)), st.booleans(), st.sampled_from("/.-"))
def test_any_day_comes_back_in_any_form(day, day_first, mark):
    numeric = mark.join(["%d", "%m", "%Y"] if day_first else ["%m", "%d", "%Y"])
    forms = [day.strftime(form) for form in (numeric, "%d %B %Y", "%a, %b %d, %Y", "%Y%m%d")]
    assert {first_day(each) for each in read(*forms, day_first=day_first)} == {(day, "day")}


@given(st.lists(st.sampled_from([*"0123456789/-.: T", "June", "1961", "pm", "²", "٣"]), max_size=12).map("".join))
def test_anything_else_is_a_date_or_is_named(text):
    try:
        [date] = read(text, day_first=True)
    except ValueError as error:
        assert repr(text) in str(error)
    else:
        assert not date or 1500 <= first_day(date)[0].year <= 2100


def test_one_date_settles_the_order_for_the_file_and_none_asks_for_the_setting():
    assert read("04/06/1961", "25/06/1961") == ["1961-06-04", "1961-06-25"]
    assert read("04/06/1961", "6/25/1961 9:00 AM") == ["1961-04-06", "1961-06-25"]
    assert read("04/04/1961") == ["1961-04-04"]
    with pytest.raises(FrusError, match=r"row 3 has '04/06/1961'.*dates: day-first"):
        read("1961-06-25", "04/06/1961")
    with pytest.raises(FrusError, match="both orders: row 2 has '25/06/1961', and row 3"):
        read("25/06/1961", "06/25/1961")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "no century") for text in ("25/6/61", "4-Jun-61", "June 4, 61")),
        *((text, "no day, month or year") for text in ("1961-02-30", "June 4", "Jun-61", "0196-06-04", "1961-63")),
        *((text, "no day, month or year") for text in ("June 4-5, 1961", "spring 1961", "Monday 1961", "61")),
        ("22436", "count of days"),
    ],
)
def test_nothing_is_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_first_year_gives_the_century():
    assert read("25/6/61", "4-Jun-03", first_year=1950) == ["1961-06-25", "2003-06-04"]
