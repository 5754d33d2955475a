from datetime import date

from frus_threats.web.chart import BASE, TOP, lay_out
from frus_threats.web.periods import periods_of


def month(number, estimate, corrected=False, sentences=1000):
    return {
        "period": date(1961, number, 1),
        "estimate": estimate,
        "low": estimate - 0.01 if corrected else None,
        "high": estimate + 0.01 if corrected else None,
        "method": "corrected" if corrected else "uncorrected",
        "sentences": sentences,
        "documents": sentences // 50 + 1,
    }


def test_a_gap_is_not_bridged_and_only_corrected_neighbours_get_a_solid_line():
    rows = [month(1, 0.1, True), month(2, 0.2, True), month(3, 0.1), month(6, 0.1, True), month(12, 0.1, True)]
    chart = lay_out(periods_of(rows, "month"), [], [])
    january, february, march, *_ = chart.marks
    assert chart.solid_line == f"M{january.x} {january.y}L{february.x} {february.y}"
    assert chart.dashed_line == f"M{february.x} {february.y}L{march.x} {march.y}"
    assert [mark.interval is not None for mark in chart.marks] == [True, True, False, True, True]
    assert chart.marks[-1].period.last_day == date(1961, 12, 31)


def test_a_thin_period_is_no_peak_and_does_not_flatten_the_rest():
    rows = [month(1, 0.02), month(2, 0.09), month(3, 0.03), month(4, 0.9, sentences=3), month(5, 0.01), month(6, 0.04)]
    periods = periods_of(rows, "month")
    assert [period.peak for period in periods] == [None, 1, None, None, None, 2]
    chart = lay_out(periods, [], [])
    assert chart.share_ticks[-1] == (TOP, "10%")
    assert [mark.off_scale for mark in chart.marks] == [False, False, False, True, False, False]


def test_one_period_of_zero_can_be_drawn():
    [mark] = lay_out(periods_of([month(1, 0.0)], "month"), [], []).marks
    assert (mark.y, mark.period.peak) == (BASE, None)


def test_a_week_without_sentences_ends_a_regime():
    weeks = [{"period": date(1961, 1, day), "state_name": "calm"} for day in (2, 9, 23)]
    spells = lay_out(periods_of([month(1, 0.1)], "month"), weeks, []).regimes
    assert [(spell.first.day, spell.last.day) for spell in spells] == [(2, 16), (23, 30)]
