"""Who speaks, in invented documents."""

import pytest
from corpus.invented_tei import VOLUME, document, tei
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate
from frus_threats.steps import run_step
from frus_threats.store.datasets import CORPUS
from frus_threats.store.parquet import conform
from frus_threats.voices.steps import find_voices
from frus_threats.voices.volume import voices_of

US, USSR, ROC = "United States", "Soviet Union", "Republic of China"
PERSONS = [
    ("Orlov, Pavel", "Soviet Foreign Minister"),
    ("Roe, Jane", "Assistant Secretary of State for European Affairs"),
]


def voices(head, *paragraphs, present=(), day="May 4, 1962", place="Washington", after=""):
    listed = "".join(f"<item>{line}</item>" for line in present)
    content = f"<dateline><placeName>{place}</placeName>, <date>{day}</date></dateline>"
    content += f'<list type="participants"><head>PARTICIPANTS</head>{listed}</list>' * bool(present)
    content += "".join(f"<p>{text}</p>" for text in paragraphs) + after
    return voices_of(tabulate(read_volume(VOLUME, tei(document(content, f"1. {head}"), PERSONS)))).to_pylist()


def speakers(*arguments, **options):
    return [(row["speaker"], row["side"]) for row in voices(*arguments, **options)]


def test_speech_goes_on_until_somebody_else_takes_over():
    rows = voices(
        "Memorandum of Conversation",
        "Mr. Orlov said that the canal was closed. The barges would wait.",
        "They could wait all year. Miss Roe replied that they would not. She saw no reason for it.",
        present=["Mr. Orlov", "Miss Roe"],
    )
    assert [(row["speaker"], row["side"], row["audience"], row["turn"], row["cue"]) for row in rows] == [
        ("Orlov", USSR, US, 0, "reported"),
        ("Orlov", USSR, US, 0, "continued"),
        ("Orlov", USSR, US, 0, "continued"),
        ("Roe", US, USSR, 1, "reported"),
        ("Roe", US, USSR, 1, "reported"),
    ]
    assert [rows[0][field] for field in ("person", "agency", "seniority")] == [
        *("Orlov, Pavel", "foreign ministry", "cabinet")
    ]


def test_a_cable_passes_between_its_writer_and_the_host():
    assert speakers(
        "Telegram From the Embassy in Peru to the Department of State",
        "I saw Foreign Minister Paz today. He said the fleet was ready. It would sail at dawn.",
        "I replied that we hoped not. He repeated that it would.",
        "Comment: The fleet has no fuel.",
        place="Lima",
    ) == [("author", US), ("Paz", "Peru"), ("Paz", "Peru"), ("author", US), ("Paz", "Peru"), ("author", US)]


def test_the_president_is_whichever_one_is_present():
    said = "The President said that the islands would be held."
    [guest] = voices("Memorandum of Conversation", said, present=["President Chiang Kai-shek", "Miss Roe"])
    [ours] = voices("Memorandum of Conversation", said, present=["The President", "President Chiang Kai-shek"])
    assert (guest["side"], guest["seniority"]) == (ROC, "head_of_government")
    assert (ours["side"], ours["person"], ours["agency"]) == (US, "Kennedy, John F.", "White House")


def test_a_heading_in_the_list_gives_the_side_of_those_under_it():
    assert speakers(
        "Memorandum of Conversation",
        "Mr. Lind asked about the ice. Mr. Hale said it was thin.",
        present=["US", "Mr. Hale", "Norway", "Mr. Lind"],
    ) == [("Lind", "Norway"), ("Hale", US)]


def test_in_a_transcript_only_a_label_changes_the_speaker():
    assert speakers(
        "Memorandum of Conversation",
        "Orlov: We have waited long. Roe said that we should.",
        "Roe: I did say so.",
        "Orlov: Then open the canal.",
        "Problem: the locks are old.",
        "Roe: We shall mend them.",
    ) == [("Orlov", USSR), ("Orlov", USSR), ("Roe", US), ("Orlov", USSR), ("Orlov", USSR), ("Roe", US)]


def test_a_carried_note_is_its_writers_until_the_quotation_ends():
    assert speakers(
        "Telegram From the Embassy in the Soviet Union to the Department of State",
        "Following is our translation of Soviet note received today:",
        "“The barges are a provocation.",
        "“They will be stopped.”",
        "The original follows by pouch.",
    ) == [("author", US), ("Soviet Government", USSR), ("Soviet Government", USSR), ("author", US)]


def test_an_account_of_what_others_feel_is_the_authors():
    found = speakers(
        "Memorandum From the Assistant Secretary of State for European Affairs (Roe) to the Secretary of State",
        "Orlov wants the canal. He believes that we are tired. Moscow said little. The report stated as much.",
    )
    assert found == [("author", US)] * 4


WORDS = "Mr. Orlov Roe The the President of Soviet he He I said thought had , : “ ” ( ) [ ] — . Q. de According to"


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join), max_size=6))
def test_any_words_give_rows_in_order(lines):
    rows = voices("Memorandum of Conversation", *lines, "The talk then ended.", present=lines)
    assert rows[0]["turn"] == 0
    assert all(row["speaker"] and row["side"] for row in rows)
    assert [row["turn"] for row in rows] == sorted(row["turn"] for row in rows)


def test_every_sentence_of_the_frame_has_a_voice(demo_store):
    run_step(demo_store, find_voices)
    with demo_store.connect() as files:
        [(unmatched, rows)] = files.sql(
            "SELECT count(*) FILTER (speaker IS NULL OR text IS NULL), count(*)"
            " FROM (FROM sentences WHERE in_frame) FULL JOIN voices USING (volume, document, position)"
        ).fetchall()
    assert rows and not unmatched


def own_voices(text, country):
    """A user's document has at most an author and a country, which may be no state that we know."""
    name = {"volume": "own-speeches", "document": "one"}
    rows = {
        "documents": [name | {"kind": "other"}],
        "correspondents": [name | {"role": "sender", "person": "A. Mayor", "country": country}] * bool(country),
        "sentences": [
            name | {"position": at, "paragraph": at, "attachment": 0, "text": one, "in_frame": True}
            for at, one in enumerate(text, 1)
        ],
    }
    return voices_of({table: conform(table, rows.get(table, [])) for table in CORPUS.tables}).to_pylist()


@pytest.mark.parametrize(("country", "side"), [("Erewhon", "Erewhon"), ("France", "France"), (None, "unknown")])
def test_an_own_documents_author_is_not_taken_for_an_american(country, side):
    found = own_voices(["The harbour is in danger.", "Mr. Roe said that he would mend it."], country)
    assert [(row["speaker"], row["side"]) for row in found] == [("author", side), ("Roe", side)]
