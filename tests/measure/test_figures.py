"""`frus-threats figure`, `frus_threats.figure` and the page of figures, on the demo corpus."""

import csv
import json
import shlex
from datetime import date

import pypdfium2
import pytest
from lxml import etree, html
from support import run
from web.standalone import client_for

import frus_threats
from frus_threats.cli import main
from frus_threats.cli.pipeline import RUN_LOCK
from frus_threats.errors import FrusError
from frus_threats.ingest.steps import load_events
from frus_threats.labels.constructs import Construct
from frus_threats.pipeline import write_report
from frus_threats.questions import estimating
from frus_threats.report import page as report_page
from frus_threats.report.figures import drawing, fears
from frus_threats.report.figures.periods import GRAINS, enough_sentences, last_day, next_start, peaks, start_of
from frus_threats.report.figures.timeline import instant
from frus_threats.report.figures.wording import actor_name
from frus_threats.report.formats import number
from frus_threats.settings import DEMO_NOTICE
from frus_threats.steps.plan import plan
from frus_threats.store import Store

US, USSR = "United States", "Soviet Union"
PAIR = {"perceiver": US, "source": USSR}
MARKUP = "</script><img src=x> & ' \" {{datum}}"


@pytest.fixture
def draw(measured):
    return lambda collection="marenport", **choices: frus_threats.figure(collection, home=measured.home, **choices)


def layers(figure):
    return [layer for panel in figure.spec()["vconcat"] for layer in panel["layer"]]


def drawn_rows(figure, **mark):
    return [
        row for layer in layers(figure)[:-1] if mark.items() <= layer["mark"].items() for row in layer["data"]["values"]
    ]


def test_the_command_saves_each_format_with_the_data_and_a_caption(measured, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FRUS_HOME", str(measured.home))
    (tmp_path / "wall.csv").write_text("the user's own")
    options = ["--collection", "marenport", "--grain", "quarter", "--from", "1961-05", "--to", "1962-06"]
    for kind in ("svg", "pdf", "png"):
        assert main(["figure", str(tmp_path / f"wall.{kind}"), *options, "--event", f"1961-08-13={MARKUP}"]) == 0
    svg = etree.parse(tmp_path / "wall.svg").getroot()
    assert {MARKUP, DEMO_NOTICE, "Jan 1962", "95% interval: classifier error", "Event"} <= set(svg.itertext())
    assert svg.get("width") == "468pt"
    [page] = pypdfium2.PdfDocument(tmp_path / "wall.pdf")
    assert page.get_width() == 6.5 * 72 and "95% interval" in page.get_textpage().get_text_range()
    assert int.from_bytes((tmp_path / "wall.png").read_bytes()[16:20]) == pytest.approx(6.5 * 300, abs=1)
    with measured.connect() as files:
        stored = files.sql("""SELECT period::VARCHAR, estimate, low, high FROM series
            WHERE (collection, construct, grain) = ('marenport', 'threat', 'quarter')
            AND period BETWEEN '1961-04-01' AND '1962-04-01' ORDER BY period""").fetchall()
    saved = csv.DictReader((tmp_path / "wall-data.csv").read_text("utf-8-sig").splitlines())
    assert [(row["period"], *(float(row[name]) for name in ("estimate", "low", "high"))) for row in saved] == stored
    caption = (tmp_path / "wall-caption.txt").read_text("utf-8")
    assert caption in capsys.readouterr().out and "model-labelled" in caption and DEMO_NOTICE in caption
    assert (tmp_path / "wall.csv").read_text() == "the user's own"
    assert main(["figure", str(tmp_path / "wall.jpg")]) == 1 and ".svg, .pdf or .png" in capsys.readouterr().err


def test_a_change_at_an_event_and_the_groups_are_those_of_estimate(draw, measured):
    def estimate(by, **more):
        return frus_threats.estimate("marenport", by=by, compare=True, home=measured.home, **more)

    figure = draw(**PAIR, events={date(1961, 7, 1): "Closure"}, compare=True)
    expected = estimate("date >= '1961-07-01'", where="date IS NOT NULL", **PAIR)
    assert [row["estimate"] for row in drawn_rows(figure, stroke=drawing.RED)] == pytest.approx([*expected.estimate])
    assert f"a change of {100 * expected.difference[1]:.1f}".replace("-", "−") in figure.caption
    before, after = expected.to_dict("records")
    assert [row["text"] for row in drawn_rows(figure, type="text", dy=-11)] == [
        "{}{unit} [{}, {}]".format(*(number(100 * row[name], 1) for name in names), unit=unit)
        for row, names, unit in (
            (before, ("estimate", "low", "high"), "%"),
            (after, ("estimate", "low", "high"), "%"),
            (after, ("difference", "difference_low", "difference_high"), " points"),
        )
    ]
    assert [label for label in figure.drawing.labels if "95%" in label] == [
        "Period's 95% interval: classifier error",
        "95% interval: classifier and sampling error",
    ]

    figure, expected = draw(by="kind", compare=True), estimate("kind")
    assert figure.data.difference_high.dropna().tolist() == pytest.approx(expected.difference_high.dropna().tolist())
    assert figure.chart.to_dict()["vconcat"]


def test_the_caption_gives_the_filter_as_it_is_applied_and_any_disagreement(draw, monkeypatch):
    answer = estimating.answer
    check = {"disagrees": True, "design_estimate": 0.5, "design_low": 0.4, "design_high": 0.6}
    monkeypatch.setattr(estimating, "answer", lambda *question: answer(*question).assign(**check))
    figure = draw(by="volume", where=["position > 1", "year = 1961 OR date >= '1962-02-03'", "position % 2 = 0"])
    assert figure.notes[1].startswith(
        "Sentences are counted only where the position is over 1; and where the year is 1961, or the date is no "
        "earlier than 3 February 1962; and where the condition ("
    )
    assert "% 2" in figure.notes[1] and figure.data.disagrees.all()
    assert "disagrees: for demo1961v01 it gives 50.0% (95% interval 40.0% to 60.0%), not" in figure.caption


def test_a_caption_names_the_groups_that_it_leaves_out_as_they_are_spelt(draw):
    figure = draw(by="if(position = 1 AND document = 'd2', 'my_few', 'my_many') AS own_group")
    assert "by own group" in figure.title and "highest for my_many" in figure.caption
    assert figure.notes[-1] == "The smallest group (my_few) is only in the data."


def test_a_figure_can_leave_its_title_notes_and_strips_to_the_caption_but_not_a_warning(draw):
    whole, bare = draw(where="year = 1961"), draw(where="year = 1961", title="", notes=False, strips=False)
    assert bare.caption == whole.caption and len(bare.panels) == 1 < len(whole.panels)
    title = bare.spec()["title"]
    assert not title["text"].strip() and " ".join(title["subtitle"]) == DEMO_NOTICE


def test_sparse_documents_get_long_periods_and_only_a_real_gap_is_mentioned(draw):
    figure = draw(where="document LIKE '%5'", start=1961, end=1961)
    assert figure.title.endswith("by quarter") and "A gap" in draw(grain="week").caption
    assert "A gap" not in draw(grain="year").caption
    assert enough_sentences([{"sentences": count} for count in (20, 30) * 8]) < 20


@pytest.mark.parametrize("by", ["kind", None])
def test_the_caption_and_the_axis_keep_to_the_sentences_that_a_filter_leaves(measured_copy, by):
    [file] = measured_copy.settings.collection_files
    file.write_text("marenport: [demo1961v01, demo1962v02, frus1961v11, frus1962v09]")
    figure = frus_threats.figure("marenport", where="year = 1962", by=by, home=measured_copy.home)
    assert "United States (demo1962v02)." in figure.caption
    assert "missing 2 of its 4 volumes. For the figure's years (1962) it lacks 1962 vol. 9." in figure.caption
    if not by:
        bars = drawn_rows(figure, type="rect", fill=drawing.GREY)
        assert sum(row["documents"] for row in bars) == figure.data.documents.sum()


def test_of_many_differences_the_caption_gives_the_highest_and_the_lowest(draw):
    figure = draw(by="month", compare=True, end=1961)
    differences = figure.data.difference[figure.data.sentences >= 50]
    assert figure.caption.count("percentage points") == 2 < len(differences)
    assert all(
        f", {number(100 * end, 1)} percentage" in figure.caption for end in (differences.max(), differences.min())
    )


def test_a_character_that_xml_forbids_does_not_end_the_process(draw):
    assert "a b" in etree.fromstring(draw(events={"1961-08": "a\x01b"}, title="\x00\uffff").content("svg")).itertext()


def test_the_sources_are_those_of_the_groups_that_were_picked(draw):
    assert "United States (demo1961v01)." in draw(by="volume", groups="Demo1961v01").caption


def test_every_way_to_a_figure_says_when_its_construct_is_out_of_date(measured_copy, monkeypatch):
    store, client = measured_copy, client_for(measured_copy)
    pages = ["/?whose=anyone", "/figure?collection=marenport&view=groups&by=kind&format=txt"]
    assert not any("Out of date:" in client.get(page).text for page in pages)
    [work] = plan(store, write_report, {"": None})
    monkeypatch.setattr(Construct, "supersedes", lambda construct, version: construct.name == "threat")
    assert all("Out of date:" in client.get(page).text for page in pages)
    assert "has since been rewritten" in frus_threats.figure("marenport", home=store.home).notes[1]
    assert "Out of date" not in frus_threats.figure("marenport", "issued", home=store.home).caption
    assert plan(store, write_report, {"": None})[0].made_from != work.made_from
    monkeypatch.setattr(report_page, "SECTIONS", ())
    assert "has since been rewritten" in report_page.render(store, store.live())[0]


def test_periods_too_thin_to_point_at_lead_to_their_year(measured):
    client, chosen = client_for(measured), {"collection": "marenport", "grain": "week", "from": "1930"}
    series, *_ = json.loads(html.fromstring(client.get("/figure", params=chosen).text).findtext(".//figure/script"))[
        "vconcat"
    ]
    targets = series["layer"][-1]["data"]["values"]
    assert [row["link"][-29:] for row in targets] == [f"from={year}-01-01&to={year}-12-31" for year in (1961, 1962)]


def test_groups_over_time_and_pairs_get_a_panel_each(draw):
    def titles(figure):
        return [panel["title"]["text"] for panel in figure.panels if "title" in panel]

    assert titles(draw(by=["kind", "year"], groups=["Telegram"])) == ["telegram"]
    assert titles(draw(pairs=[(US, USSR), (US, "East Germany")])) == [
        f"Perceived threat to the United States from {source}" for source in ("the Soviet Union", "East Germany")
    ]


@pytest.mark.parametrize("choices", [{"grain": "week", "regimes": True}, {"who_fears_whom": True}])
def test_every_mark_has_a_key_and_no_two_look_alike_in_grey(draw, choices):
    def lightness(colour):
        return round(sum(w * int(colour[at : at + 2], 16) for w, at in ((0.3, 1), (0.59, 3), (0.11, 5))) / 30)

    figure = draw(**choices, events={"1961-08": "Closure"})
    *marks, key = layers(figure)
    scales = [key["encoding"][name]["scale"]["range"] for name in ("fill", "stroke", "shape")]
    looks = [*zip(*scales, strict=True)]
    for mark in (layer["mark"] for layer in marks if layer["mark"]["type"] != "text"):
        assert (mark["fill"], mark["stroke"], mark["shape"]) in looks
    # The strips of documents and volumes are named beside them.
    symbols = [symbol for symbol in figure.drawing.symbols.values() if symbol.rank < 4]
    assert len({(lightness(each.colour), each.style["shape"], each.hollow) for each in symbols}) == len(symbols) > 5


def test_gaps_are_not_bridged_and_a_short_memo_does_not_flatten_the_rest(draw):
    figure, week = draw(grain="week"), 7 * 86_400_000
    rows = figure.data
    assert rows.few_sentences.any() and rows.period.diff().max().days > 7
    assert {row["next"] - row["middle"] for row in drawn_rows(figure, type="rule", stroke=drawing.BLUE)} == {week}
    [_, top] = figure.panels[0]["layer"][0]["encoding"]["y"]["scale"]["domain"]
    assert top == pytest.approx(1.05 * rows.high[~rows.few_sentences].max())


def test_peaks_pass_over_periods_with_few_sentences():
    rows = [{"estimate": share, "few_sentences": share == 0.9} for share in (0.02, 0.09, 0.03, 0.9, 0.01, 0.04)]
    assert peaks(rows, 4) == [rows[1], rows[5]]


@pytest.mark.parametrize("grain", GRAINS)
def test_periods_follow_one_another(grain):
    start = start_of(date(1899, 11, 30), grain)
    for _ in range(120):
        assert start_of(last_day(start, grain), grain) == start < (start := next_start(start, grain))
        assert start_of(start, grain) == start


def test_a_figure_says_what_its_collection_lacks_and_marks_a_sheet_of_events(measured_copy):
    store, [file] = measured_copy, measured_copy.settings.collection_files
    file.with_name("crises.csv").write_text("date,name\n1961-08-13,Closure\n1950-06-25,Long before\n")
    file.write_text("marenport: [demo1961v01, demo1962v02, frus1961-63v11, frus1945v09]\ncrises: {events: crises.csv}")
    run(store, load_events)
    figure = frus_threats.figure("marenport", timeline="crises", home=store.home)
    note = "missing 2 of its 4 volumes. For the figure's years (1961 to 1962) it lacks 1961–63 vol. 11."
    assert note in figure.caption and note in " ".join(figure.spec()["title"]["subtitle"])
    assert "Missing volume" in figure.drawing.labels
    assert {row["text"] for row in drawn_rows(figure, type="text") if "text" in row} == {"Closure"}


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"collection": "atlantis"}, "No collection 'atlantis'"),
        ({"grain": "day"}, "--grain is week"),
        ({"start": 1963, "end": 1961}, "run backwards"),
        ({"start": 1990}, "run from"),
        ({"events": {"1999": "Later"}}, "outside the figure's dates"),
        ({"events": {"soon": "Later"}}, "is not a date"),
        ({"timeline": "wars"}, "No sheet of events is named 'wars'"),
        ({"compare": True}, "--compare needs --by, or one --event"),
        ({"start": 1950, "events": {"1955": "Early"}, "compare": True}, "no documents on both sides"),
        ({"where": "year = 1961", "start": 1962}, "that meet the conditions run from .* 1961"),
        ({"where": "year = 1800"}, "No sentence meets"),
        ({"where": "colour = 'red'"}, "no column 'colour'"),
        ({"who_fears_whom": True, "source": "Peru"}, "No such pair"),
    ],
)
def test_a_bad_choice_is_named(draw, choices, message):
    with pytest.raises(FrusError, match=message):
        draw(**choices)


def test_cells_that_are_joined_cover_the_periods_of_their_shade_and_no_others(draw):
    figure, week = draw(who_fears_whom=True, grain="week"), 7 * 86_400_000
    solid = [row for row in figure.rows if not row["few_sentences"]]
    edges = fears._edges(max(row["estimate"] for row in solid))
    drawn = 0
    for level, shade in enumerate(fears.SHADES):
        cells = drawn_rows(figure, fill=shade)
        weeks = [(cell["pair"], at) for cell in cells for at in range(cell["start"], cell["stop"], week)]
        assert weeks == [
            (f"{row['perceiver']}\nfears {actor_name(row['source'])}", instant(row["period"]))
            for row in solid
            if sum(edge <= row["estimate"] for edge in edges) == level
        ]
        drawn += len(cells)
    assert 0 < drawn < len(solid)


def test_who_fears_whom_leads_down_to_the_sentences_of_a_cell(measured):
    client = client_for(measured)
    chosen = {"collection": "marenport", "view": "fears", "grain": "year", "events": f"1961-08-13={MARKUP}"}
    page = html.fromstring(client.get("/figure", params=chosen).text)
    assert not page.xpath("//img | //*[starts-with(@src, 'http')]")
    _, cells, *_ = json.loads(page.xpath("//figure/script")[0].text)["vconcat"]
    first = cells["layer"][-1]["data"]["values"][0]
    assert first["pair"] == "United States\nfears the Soviet Union"
    with measured.connect() as files:
        [(flagged,)] = files.sql(f"""SELECT flagged FROM dyad_series WHERE period = '1961-01-01'
            AND (collection, grain, perceiver, source) = ('marenport', 'year', '{US}', '{USSR}')""").fetchall()
    assert f"{flagged} sentences" in client.get(first["link"].removeprefix("/frus")).text


def test_the_page_estimates_afterwards_and_its_command_draws_the_same(measured, tmp_path, monkeypatch):
    client, chosen = client_for(measured), {"collection": "marenport", "view": "groups", "by": "kind", "side": US}
    [waiting] = html.fromstring(client.get("/figure", params=chosen).text).xpath("//@data-part")
    part = html.fromstring(client.get(waiting.removeprefix("/frus")).text)
    data = client.get(part.xpath("//a[.='Data (CSV)']/@href")[0].removeprefix("/frus"))
    monkeypatch.setenv("FRUS_HOME", str(measured.home))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(part.xpath("//pre/text()")[0])[1:]) == 0
    assert data.content == (tmp_path / "figure-data.csv").read_bytes()
    assert client.get("/figure", params=chosen | {"by": "(SELECT 1)"}).status_code == 400
    assert "“Compare” needs “Groups”" in client.get("/figure", params={"compare": "on"}).text


def test_the_page_groups_by_a_users_own_columns_whatever_their_names(measured_copy):
    store, document = measured_copy, {"volume": "demo1961v01", "document": "d1"}
    columns = [document | {"name": name, "value": f"my {name}"} for name in ("source", "group")]
    store.put("document_columns", "own", {"document_columns": columns}, info={"faults": []})
    client, chosen = client_for(store), {"collection": "marenport", "view": "groups"}
    offered = html.fromstring(client.get("/figure", params=chosen).text).xpath(
        "//option[starts-with(., 'Your')]/@value"
    )
    assert offered == ['"group"', "own_source"]
    assert "my group" in client.get("/figure", params=chosen | {"by": offered[0], "format": "part"}).text


def test_a_command_says_when_the_run_that_it_waits_for_is_under_way(tmp_path, capsys):
    command = ["figure", str(tmp_path / "early.svg")]
    assert main(command) == 1 and "Start `frus-threats run`" in capsys.readouterr().err
    with Store().lock(RUN_LOCK):
        assert main(command) == 1 and "A run is under way" in capsys.readouterr().err


def test_the_dark_theme_has_a_partner_for_each_shade():
    stylesheet = client_for(Store()).get("/static/chart.css").text
    assert all(colour in stylesheet for colour in (*fears.SHADES, drawing.INK, drawing.BLUE, drawing.SKY))
