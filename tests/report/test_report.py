import base64
import shutil

import pytest
from lxml import html
from support import attach_labels, edit_volume, ingest, run

from frus_threats.models import steps
from frus_threats.models.paper.reproduction import reproduce_paper
from frus_threats.models.paper.steps import cross_validate
from frus_threats.pipeline import write_report
from frus_threats.report.formats import file_name, interval, number
from frus_threats.report.write import report_path
from frus_threats.settings import DEMO_NOTICE, Settings
from frus_threats.store import Store
from frus_threats.store.datasets import PAPER_CV

# Punctuation is no part of a fingerprint, so sentences that gain this keep their labels.
MARKUP = "<!--"


@pytest.fixture(scope="module")
def reported(ingested_demo_home, tmp_path_factory):
    """The demo, with the paper reproduced and a model in use. Every sentence opens an HTML comment."""
    store = Store(Settings.load(shutil.copytree(ingested_demo_home, tmp_path_factory.mktemp("report") / "demo")))
    for volume in ("demo1961v01", "demo1962v02"):
        edit_volume(store, volume, lambda xml: xml.replace(" the ", " the &lt;!-- "))
    ingest(store, "marenport")
    attach_labels(store)
    reproduce_paper(store)
    run(store, steps.train_linear, steps.score, steps.evaluate, write_report)
    return store


def page_of(store):
    return html.fromstring(report_path(store).read_bytes())


def query(store, sql):
    with store.connect() as files:
        return files.sql(sql).fetchall()


def test_the_page_loads_nothing_and_links_only_to_documents(reported):
    page = page_of(reported)
    assert not page.xpath("//script | //iframe | //object")
    assert all(address.startswith("data:") for address in page.xpath("//@src | //link/@href"))
    assert "url(" not in page.find(".//style").text
    urls = {url for (url,) in query(reported, "SELECT url FROM documents")}
    assert {address for address in page.xpath("//a/@href") if not address.startswith("#")} <= urls


def test_it_opens_with_findings_and_the_replication_follows(reported):
    assert page_of(reported).xpath("//section/@id")[:2] == ["findings", "paper"]


def test_markup_in_a_sentence_stays_text(reported):
    page = page_of(reported)
    assert any(MARKUP in cell for cell in page.xpath("//section[@id='paper']//td/text()"))
    assert not page.xpath("//comment()")


def test_it_shows_every_verdict_and_whose_labels_they_rest_on(reported):
    page = page_of(reported)
    verdicts = page.xpath("//td[@class='supported' or @class='contradicted' or @class='inconclusive']/text()")
    assert verdicts == [verdict for (verdict,) in query(reported, "SELECT verdict FROM paper_claims ORDER BY number")]
    assert {"Our labels are not the paper's", "model-labelled"} <= set(page.xpath("//b/text()"))


def test_the_model_card_names_the_model_in_use_and_gives_its_sealed_f1(reported):
    card = page_of(reported).get_element_by_id("model_card")
    [(model_id, value, low, high)] = query(
        reported,
        """SELECT variant, value, low, high FROM results WHERE experiment = 'sealed' AND collection = 'all'
        AND construct = 'threat' AND model = 'linear' AND metric = 'f1'""",
    )
    assert model_id in card.xpath(".//b/text()")
    assert f"{value:.2f} [{low:.2f}, {high:.2f}]" in card.xpath("(.//tr[td[1]='all'])[1]/td/text()")


def test_each_figure_is_in_the_page_and_saved_both_ways_with_the_demo_notice(reported):
    page, folder = page_of(reported), report_path(reported).parent / "figures"
    shown = {base64.b64decode(source.partition(",")[2]) for source in page.xpath("//img/@src")}
    assert shown == {file.read_bytes() for file in folder.glob("*.svg")}
    assert len(shown) >= 5
    assert all(DEMO_NOTICE.encode() in svg for svg in shown)
    assert all(file.with_suffix(".png").read_bytes().startswith(b"\x89PNG") for file in folder.glob("*.svg"))
    assert DEMO_NOTICE in page.text_content()


def test_it_is_written_again_only_when_an_input_changed_or_a_file_is_gone(demo_store):
    assert run(demo_store, write_report).status == "done"
    demo_store.put("refreshes/tonight", "tonight", {"refreshes": [{"outcome": "unchanged"}]})
    assert run(demo_store, write_report).status == "unchanged"
    report_path(demo_store).unlink()
    assert run(demo_store, write_report).status == "done"
    attach_labels(demo_store)
    run(demo_store, cross_validate)
    assert run(demo_store, write_report).status == "done"
    assert f"{PAPER_CV.get(demo_store).info['metrics']['svm']['f1']:.2f} [" in page_of(demo_store).text_content()


def test_figures_of_what_is_gone_are_removed(reported, tmp_path):
    store = Store(Settings.load(shutil.copytree(reported.home, tmp_path / "copy")))
    for name in (*store.records("paper"), "sealed"):
        store.remove(name)
    run(store, write_report)
    assert not list((report_path(store).parent / "figures").iterdir())
    assert "how well it does is unknown" in page_of(store).text_content()


def test_an_empty_home_gets_a_page_that_says_what_is_missing():
    store = Store()
    run(store, write_report)
    page = page_of(store)
    assert all(section.find_class("pending") for section in page.iter("section"))
    assert DEMO_NOTICE not in page.text_content()


def test_numbers_and_names_print_plainly():
    assert [number(-0.0001, 2), number(-1234.5, 1), number(None), number(float("nan"))] == [
        "0.00",
        "−1,234.5",
        "–",
        "–",
    ]
    assert interval({"value": 0.5, "low": None, "high": None}) == "0.50"
    assert file_name("series", "../a b") == "series-___a_b"
