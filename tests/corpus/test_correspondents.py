import pytest
from corpus.invented_tei import document, rows
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.corpus.kinds import kind_of
from frus_threats.corpus.nationality import named_country
from frus_threats.corpus.offices import seniority

PERSONS = [
    ("Alder, Ann", "President of the United States"),
    ("Alder, Ben", "Attorney General"),
    ("Birch, Cora", "Secretary of State until April 1961"),
    ("Cedar, Dan", "Ambassador to France until April 1961; thereafter Secretary of State"),
    ("Volkov, Ivan", "Chairman of the Council of Ministers of the Soviet Union"),
    ("Orlov, Petr", "Chief of the American Division, Soviet Foreign Ministry"),
]
US, USSR = "United States", "Soviet Union"
ALDER, VOLKOV = ("Alder, Ann", US, "head_of_government"), ("Volkov, Ivan", USSR, "head_of_government")
BODY = (None, US, None)


def read(head, text=""):
    return rows(document(f"<dateline>June 1, 1961</dateline>{text}", head), PERSONS)


def who(head, text=""):
    return [(one["person"], one["country"], one["seniority"]) for one in read(head, text)["correspondents"]]


@pytest.mark.parametrize(
    ("head", "sender", "recipient"),
    [
        (
            "Memorandum From the Assistant to the President (Roe) to the President",
            "Assistant to the President (Roe)",
            "President",
        ),
        (
            "Telegram From the Mission to the Ferry Talks to the Embassy in Peru",
            "Mission to the Ferry Talks",
            "Embassy in Peru",
        ),
        ("Letter From Jane Roe to Secretary Cedar, Washington, May 4, 1961", "Jane Roe", "Secretary Cedar"),
        ("Mr. Roe to Mr. Doe.", "Mr. Roe", "Mr. Doe"),
        ("Memorandum of Conversation, by the Adviser to the Mission (Roe)", "Adviser to the Mission (Roe)", None),
        ("Paper Prepared in the Bureau of Ferries", "Bureau of Ferries", None),
        ("Memorandum of the Law Adviser (Roe)", "Law Adviser (Roe)", None),
        ("Message of the President to Congress", "President", "Congress"),
        ("Dr. J. Roe to the Commission to Negotiate Peace", "Dr. J. Roe", "Commission to Negotiate Peace"),
        ("Memorandum of Conversation Between President Alder and Mr. Roe", "President Alder", "Mr. Roe"),
        ("Agreement Between Peru and Chile Providing for a Mission to Peru", None, None),
        ("Decree relating to ferries.", None, None),
        ("Memorandum for the Record", None, None),
        ("Memorandum of Conversation", None, None),
        ('Telegram: <gloss type="from">Quay Office</gloss>, <gloss type="to">Port</gloss>', "Quay Office", "Port"),
    ],
)
def test_sender_and_recipient(head, sender, recipient):
    (described,) = read(head)["documents"]
    assert (described["sender"], described["recipient"]) == (sender, recipient)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Letter From Chairman Volkov to President Alder", [VOLKOV, ALDER]),
        ("Memorandum From Attorney General Alder to the President", [("Alder, Ben", US, "cabinet"), ALDER]),
        (
            "Letter From Petr Orlov to the Secretary of State",
            [("Orlov, Petr", USSR, "staff"), ("Cedar, Dan", US, "cabinet")],
        ),
        ("Telegram From the Embassy in the Soviet Union to the Department of State", [BODY, BODY]),
        (
            "Note From the British Ambassador (Elm) to Fay Alder of the Policy Staff",
            [("Elm", "United Kingdom", "ambassador_or_under_secretary"), ("Fay Alder", US, "staff")],
        ),
        ("Letter From Prime Minister Oak to Chairmen Volkov and Orlov", [("Oak", None, "head_of_government"), VOLKOV]),
    ],
)
def test_people_are_resolved_through_the_list(head, expected):
    assert who(head) == expected


OUT = "Telegram From the Department of State to the Embassy in the Soviet Union"
IN = "Telegram From the Embassy in the Soviet Union to the Department of State"


@pytest.mark.parametrize(
    ("head", "cover", "expected"),
    [
        (OUT, "Deliver following reply from President to Volkov’s letter:", [ALDER, VOLKOV]),
        (OUT, "Deliver following Presidential message soonest:", [ALDER, (None, USSR, None)]),
        (IN, "Presidential Handling. Translation follows of Volkov’s letter to President.", [VOLKOV, ALDER]),
        (IN, "Volkov spoke of the letter from the President.", [BODY, BODY]),
    ],
)
def test_a_letter_inside_a_telegram_belongs_to_its_writer(head, cover, expected):
    assert who(head, f"<p>12. {cover}</p><p>“Dear Sir: The quay is shut.”</p>") == expected


@pytest.mark.parametrize(
    ("office", "rank", "country"),
    [
        ("President’s Special Assistant", "staff", None),
        ("Vice President's Military Aide", "staff", None),
        ("President of Peru’s Adviser", "staff", "Peru"),
        ("Premier of the People’s Republic of China", "head_of_government", "People's Republic of China"),
        ("Acting Secretary of State", "cabinet", None),
        ("Under Secretary of State", "ambassador_or_under_secretary", None),
        ("Assistant Secretary of State for German Affairs", "staff", None),
        ("Ambassador to the United Kingdom", "ambassador_or_under_secretary", None),
        ("Soviet Deputy Foreign Minister", "ambassador_or_under_secretary", USSR),
        ("Minister of the Japanese Embassy", "staff", "Japan"),
        ("President of the Republic of China", "head_of_government", "Republic of China"),
        ("President of the Ferry Bank", None, None),
        ("Commander, Military Assistance Command, Vietnam", "staff", None),
    ],
)
def test_what_a_title_says(office, rank, country):
    assert (seniority(office), named_country(office)) == (rank, country)


def test_kinds():
    kinds = {
        "Circular Telegram From the Mission to the Meeting": "telegram",
        "Memorandum of a Telephone Conversation": "conversation",
        "Minutes of the 3d Meeting of the Ferry Board": "meeting",
        "Action Memorandum From Jane Roe": "memorandum",
        "National Security Action Memorandum No. 9": "directive",
        "Special National Intelligence Estimate": "intelligence",
        "The Delegation at the Meeting to the President": "letter",
        "Map of the Quay": "other",
    }
    assert {title: kind_of(title) for title in kinds} == kinds


WORDS = "Letter From to the of and by Between ( ) , ; President Alder Jr. Embassy in until May 99, 1961 thereafter ’s"
PHRASES = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@given(PHRASES, PHRASES, PHRASES)
def test_any_heading_gives_at_most_one_row_a_role(head, name, description):
    body = document("<dateline>June 1, 1961</dateline>", f"Telegram From {head} to {name}")
    roles = [one["role"] for one in rows(body, [(name, description), *PERSONS])["correspondents"]]
    assert len(roles) == len(set(roles))


@pytest.mark.parametrize(
    ("party", "name", "description", "country"),
    [
        (
            "Secretary of State for the Presidency Binh",
            "Tran Van Binh",
            "Vietnamese Secretary of State for the Presidency",
            "South Vietnam",
        ),
        (
            "Chairman Volkov",
            "Volkov, Ivan",
            "First Secretary of the Communist Party of the Soviet Union; Chairman of the Council of Ministers",
            "Soviet Union",
        ),
        ("Governing Mayor Eiche", "Eiche, Uwe", "Governing Mayor of Berlin", "West Germany"),
        ("the British Ambassador (Oak)", "Oak, Sir Ian", "Ambassador to the United States", "United Kingdom"),
        (
            "the Chinese Premier (Song)",
            "Song Li",
            "Premier of the People’s Republic of China",
            "People's Republic of China",
        ),
    ],
)
def test_a_listed_foreigner_is_not_american(party, name, description, country):
    head = f"Letter From the Ambassador (Roe) to {party}"
    _, recipient = rows(document("<dateline>May 4, 1961</dateline>", head), [(name, description)])["correspondents"]
    assert (recipient["person"], recipient["country"]) == (name, country)
