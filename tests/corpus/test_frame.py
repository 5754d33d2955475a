"""Whose words are in the frame, where footnotes are marked, and what is counted as redacted."""

from datetime import date

import pytest
from corpus.invented_tei import VOLUME, document, rows, tei
from hypothesis import given
from hypothesis import strategies as st
from support import edit_volume, ingest

from frus_threats.corpus.tei import read_tei

FLEET = "The fleet left the harbor at dawn."
SIGNED = "<closer><signed>ROE.</signed></closer>"


def frame(body):
    return {row["text"]: row["frame_since"] for row in rows(body)["sentences"] if row["in_frame"]}


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


@pytest.mark.parametrize(
    "formula",
    [
        "I have, etc.,",
        "I am [etc.]",
        "I have the honor to be, sir, very respectfully, your most obedient servant,",
        "The undersigned avails himself of this occasion to renew to Mr. Poe the assurance of his high consideration.",
        "With warm personal regards,",
        "My dear Mr. President:",
        "Jane Q. Roe, Esq., &amp;c., &amp;c., &amp;c., Marenport.",
        "His Excellency John Poe, Minister of Ferries.",
        "A true copy.",
        "* * * * * * *",
    ],
)
def test_a_formula_is_outside_the_frame(formula):
    assert frame(document(paragraphs(FLEET, formula))) == {FLEET: 1}


@pytest.mark.parametrize(
    "text",
    [
        "I have sent nets, boats, etc.",
        "With respect to Marenport Forces—",
        "I have the assurance of the Mayor.",
        "Fearing that war is near, I am, etc.,",
        "His Excellency fears an attack.",
        "The Mayor sent his warm regards.",
    ],
)
def test_a_sentence_that_only_looks_like_one_stays(text):
    assert text in frame(document(paragraphs(FLEET, text)))


def test_below_the_signature_an_addressee_goes_and_a_postscript_stays():
    below = paragraphs("John Poe,<lb/>Secretary of State, Washington, D. C.", "P. S.—The fort has fallen.")
    content = f"<p>{FLEET} I have, etc.,</p>{SIGNED}<postscript>{below}</postscript>"
    assert list(frame(document(content))) == [FLEET, "P. S.—The fort has fallen."]


def test_the_editors_note_of_an_omission_is_never_a_sentence():
    text = 'Dear John: [Here follows talk of Mr. Poe. See Document 4.]<note n="1">One.</note>'
    text += ' Boats<note n="2">Two.</note> wait.'
    tables = rows(document(paragraphs(text)))
    assert [(row["role"], row["text"], row["footnote_offset"]) for row in tables["paragraphs"][1:]] == [
        ("address", "Dear John:", None),
        ("bracket", "[Here follows talk of Mr. Poe. See Document 4.]", None),
        ("footnote", "One.", 47),
        ("body", "Boats wait.", None),
        ("footnote", "Two.", 5),
    ]
    assert [row["text"] for row in tables["sentences"]] == ["Dear John:", "Boats wait."]


def test_a_bracket_is_the_authors_where_the_editors_say_so():
    own, note = "[We may have to fight.]", '<note n="1">Brackets in the source text.</note>'
    assert frame(document(paragraphs(own))) == {}
    assert frame(document(paragraphs(own + note, "[The paper ends here.]"))) == {own: 2}
    head = "Paper<note>Source: Lot 9. All brackets are in the original.</note>"
    content = paragraphs(f"{FLEET} {own}", "[2 lines of source text not declassified]")
    assert frame(document(content, head)) == {FLEET: 1, own: 2}


def test_an_authors_footnote_is_in_the_frame_without_the_editors_remark():
    note = '<note n="3">The Navy fears a raid. [Footnote in the source text. See Document 4.]</note>'
    other = '<note n="4">A note on the source text reads: “See me at once.”</note>'
    assert frame(document(paragraphs(FLEET + note + other))) == {FLEET: 1, "The Navy fears a raid.": 2}


@pytest.mark.parametrize(
    ("attributes", "title"), [('subtype="historical-document"', "To Congress"), ("", "Message of the President")]
)
def test_an_annual_message_is_a_document(attributes, title):
    text = paragraphs(FLEET) + SIGNED + paragraphs("White House, December 3, 1961.")
    sections = f'<div type="section" {attributes} xml:id="message"><head>{title}</head>{text}</div>'
    sections += f'<div type="section" xml:id="preface"><head>Preface</head>{paragraphs("We chose these papers.")}</div>'
    assert [(row["document"], row["date"]) for row in rows(sections)["documents"]] == [("message", date(1961, 12, 3))]
    assert frame(sections) == {FLEET: 2}


@pytest.mark.parametrize("wrapper", ["<frus:attachment>{}</frus:attachment>", "{}"])
def test_an_enclosure_without_an_id_is_one_attachment(wrapper):
    body = document(wrapper.format(f'<div type="document"><head>List B.</head>{paragraphs(FLEET)}</div>'))
    tables = rows(body)
    assert (len(tables["documents"]), [row["title"] for row in tables["attachments"]]) == (1, ["List B."])
    assert [(row["attachment"], row["frame_since"]) for row in tables["sentences"]] == [(1, 2)]


def test_a_marked_name_is_not_glued_to_the_next_word():
    text = "The <gloss>USSR</gloss>would hide its <gloss>ICBM</gloss>s from <persName>Roe</persName>ists."
    assert list(frame(document(paragraphs(text)))) == ["The USSR would hide its ICBMs from Roeists."]


@given(
    st.lists(
        st.sampled_from(["a", "B.", " ", "\n  ", "<hi>c</hi>", "<lb/>", "<note>N</note>", "<hi><note>N</note></hi>"])
    )
)
def test_a_footnotes_offset_is_the_end_of_the_text_before_its_mark(pieces):
    content = tei(document(paragraphs("x" + "".join(pieces))))
    _, cites, *notes = read_tei(VOLUME, content).documents[0].paragraphs
    letters = [len(piece.removeprefix("<hi>").partition("<")[0].strip()) for piece in pieces]
    expected = [1 + sum(letters[:at]) for at, piece in enumerate(pieces) if "note" in piece]
    before = [cites.text[: note.offset] for note in notes]
    assert [len(text.replace(" ", "")) for text in before] == expected
    assert not any(text.endswith(" ") for text in before)


def test_redactions_are_counted_by_document():
    text = paragraphs(
        "Roe met [name not declassified], [less than 1 line not declassified].<note>[1 line not declassified]</note>",
        "[2 paragraphs (12-1/2 lines of source text) not declassified]",
        "[1½ pages not declassified]",
        "The cable was not declassified by Poe.",
    )
    withheld = document("", "Paper<note>Source: Lot 9. Secret. 4 pages not declassified.</note>", 'xml:id="d2"')
    counted = rows(document(text) + withheld + document(paragraphs(FLEET), attributes='xml:id="d3"'))["redactions"]
    assert [tuple(row.values())[1:] for row in counted] == [("d1", 4, 13, 1.5, False, 1), ("d2", 1, 0, 4, True, 0)]


def test_redactions_are_summed_by_collection_and_period(demo_store):
    marked = "<p>Roe met [2 lines not declassified] there.</p><p>"
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace("<p>", marked, 1))
    ingest(demo_store, "marenport")
    with demo_store.connect() as files:
        years = files.sql(
            "SELECT year(period), documents, redacted_documents, redactions, lines, redacted_sentences "
            "FROM redaction_series WHERE collection = 'marenport' AND grain = 'year' ORDER BY period"
        )
        assert years.fetchall() == [(1961, 110, 1, 1, 2, 1), (1962, 110, 0, 0, 0, 0)]
