"""Country, rank and agency in the headings of every era."""

import pytest
from corpus.invented_tei import document, rows

US, UK = "United States", "United Kingdom"
HEAD, CABINET, ENVOY, STAFF = "head_of_government", "cabinet", "ambassador_or_under_secretary", "staff"
SECRETARY, MINISTER = (US, CABINET, "State"), (US, ENVOY, "embassy")


def letter(head, dateline, foot="", number=1):
    place = dateline.split(", ")[-3]
    dateline = dateline.replace(f"{place},", f"<placeName>{place}</placeName>,")
    content = f"<opener><dateline>{dateline}</dateline></opener><p>The fleet left the harbor at dawn.</p>{foot}"
    return document(content, head, f'xml:id="d{number}"')


def read(*letters, chapter="Ferries", persons=()):
    return rows(f'<div type="chapter"><head>{chapter}</head>{"".join(letters)}</div>', persons)["correspondents"]


def posts(found):
    return [(one["country"], one["seniority"], one["agency"]) for one in found]


def test_mr_to_mr():
    sender, _ = read(letter("Mr. Seward to Mr. Roe.", "Marenport, March 4, 1863"))
    assert (sender["person"], sender["ccode"], *posts([sender])) == ("Seward, William H.", 2, SECRETARY)


@pytest.mark.parametrize(
    ("head", "dateline", "foot", "expected"),
    [
        ("Mr. Roe to Mr. Fish.", "Legation of the United States, Lima, May 4, 1870", "", [MINISTER, SECRETARY]),
        ("Mr. Fish to Mr. Roe.", "Washington, May 4, 1870", "<p>I am, sir,</p>", [SECRETARY, MINISTER]),
        (
            "Mr. Fish to Mr. Roe.",
            "Washington, May 4, 1870",
            "<p>Accept, sir,</p>",
            [SECRETARY, ("Peru", ENVOY, "embassy")],
        ),
        ("Mr. Roe to Mr. Hay.", "British Embassy, Washington, May 4, 1901", "", [(UK, ENVOY, "embassy"), SECRETARY]),
        ("Mr. Roe to Mr. Hay.", "Navy Department, Washington, May 4, 1901", "", [(US, CABINET, "Defense"), SECRETARY]),
        (
            "Mr. Seward to Mr. Seward.",
            "Washington, May 4, 1864",
            "<p>George Seward, Esq., United States Consul.</p>",
            [SECRETARY, (US, STAFF, "embassy")],
        ),
        (
            "Señor Roble to Mr. Roe.",
            "Ministry of Foreign Affairs, Lima, May 4, 1870",
            "<p>Accept, sir,</p>",
            [("Peru", CABINET, "foreign ministry"), MINISTER],
        ),
        (
            "Earl Russell to Lord Oak.",
            "London, May 4, 1862",
            "",
            [(UK, CABINET, "foreign ministry"), (UK, ENVOY, "embassy")],
        ),
        ("Minister Roe to the Secretary of State.", "Lima, May 4, 1907", "", [MINISTER, SECRETARY]),
        ("The Acting Secretary of State to Chargé Roe.", "Washington, May 4, 1908", "", [SECRETARY, MINISTER]),
        (
            "The Minister for Foreign Affairs to the American Minister.",
            "Lima, May 4, 1911",
            "",
            [("Peru", CABINET, "foreign ministry"), MINISTER],
        ),
        (
            "The Minister of Panama to the Secretary of State.",
            "Washington, May 4, 1912",
            "",
            [("Panama", ENVOY, "embassy"), SECRETARY],
        ),
        (
            "Consul-General Roe to the Secretary of State.",
            "Callao, May 4, 1909",
            "",
            [(US, STAFF, "embassy"), SECRETARY],
        ),
        (
            "President Roble to President Roosevelt.",
            "Lima, May 4, 1905",
            "",
            [("Peru", HEAD, "executive"), (US, HEAD, "White House")],
        ),
        (
            "The Russian Ambassador (Orlov) to Mr. Jo Roe",
            "Washington, May 4, 1916",
            "",
            [("Russia", ENVOY, "embassy"), (US, None, "private")],
        ),
        (
            "Memorandum by the Secretary of State of a Conversation With the German Ambassador (Eiche)",
            "Washington, May 4, 1925",
            "",
            [SECRETARY],
        ),
        (
            "Memorandum by the Joint Chiefs of Staff to the Secretary of War (Roe)",
            "Washington, May 4, 1944",
            "",
            [(US, None, "JCS"), (US, CABINET, "Defense")],
        ),
        (
            "Memorandum From the Director of Central Intelligence (Roe) to the President's Assistant (Doe)",
            "Washington, May 4, 1970",
            "",
            [(US, ENVOY, "CIA"), (US, STAFF, "White House")],
        ),
        (
            "Telegram From the Commander in Chief, Pacific (Roe) to the Embassy in the Republic of the Congo",
            "Honolulu, May 4, 1962",
            "",
            [(US, ENVOY, "military"), (US, None, "embassy")],
        ),
        (
            "Letter From the German Chancellor (Eiche) to Senator Roe",
            "Bonn, May 4, 1960",
            "",
            [("West Germany", HEAD, "executive"), (US, STAFF, "Congress")],
        ),
    ],
)
def test_posts_without_a_list_of_persons(head, dateline, foot, expected):
    assert posts(read(letter(head, dateline, foot), chapter="PERU.")) == expected


def test_another_document_explains_a_bare_name():
    found = read(
        letter("Mr. Hay to Mr. Roe.", "Washington, May 1, 1901"),
        letter("Mr. Roe to Mr. Hay.", "Legation of Chili, Washington, May 4, 1901", number=2),
    )
    assert (found[1]["resolved_from"], *posts([found[1]])) == ("volume", ("Chile", ENVOY, "embassy"))


def test_a_letter_with_no_heading_is_known_by_its_foot():
    foot = "<closer><signed>JO ROE.</signed></closer><p>Hon. William H. Seward, Secretary of State.</p>"
    found = read(letter("[Untitled]", "United States Consulate, Callao, May 4, 1864", foot))
    assert posts(found) == [(US, STAFF, "embassy"), SECRETARY]


def test_the_secretary_abroad_is_still_the_secretary():
    head = "Telegram From the Secretary of State, at Geneva, to the Department of State"
    assert read(letter(head, "Geneva, May 4, 1954"))[0]["person"] == "Dulles, John Foster"


def test_a_title_on_its_own_line_tells_a_namesake_from_the_secretary():
    foot = "<closer><signed>F. SEWARD,</signed></closer><closer><signed>Assistant Secretary.</signed></closer>"
    found = read(letter("Mr. Seward to Mr. Roe.", "Department of State, Washington, May 4, 1864", foot))
    assert posts(found)[0] == (US, STAFF, "State")


def test_an_unsigned_paper_is_its_letterheads():
    found = read(letter("Promemoria.", "Imperial German Embassy, Washington, May 4, 1901"))
    assert posts(found) == [("Germany", None, "embassy")]


def test_a_courteous_close_from_abroad_does_not_make_a_foreigner():
    found = read(letter("Mr. Roe to Mr. Fish.", "Lima, May 4, 1870", "<p>Accept, sir,</p>"), chapter="PERU.")
    assert posts(found) == [MINISTER, SECRETARY]


@pytest.mark.parametrize(
    ("head", "dateline", "country"),
    [
        ("Mr. Roe, chargé d’affaires, to Mr. Hay.", "Newport, May 4, 1901", "Peru"),
        ("Mr. Roe to Admiral Oak.", "Admiralty, May 4, 1870", UK),
        ("Cardinal Rovere to Mr. Hay.", "Rome, May 4, 1901", "Vatican"),
    ],
)
def test_a_foreigner_with_no_printed_nationality(head, dateline, country):
    assert read(letter(head, dateline), chapter="PERU.")[0]["country"] == country
