"""Invented volumes, marked up like real ones. The people, places and crises never were."""

import random
from datetime import date, timedelta
from typing import NamedTuple

from frus_threats.demo.prose import Sentence, invent_sentence


class DemoVolume(NamedTuple):
    id: str
    title: str
    stratum: str
    start: date
    days: int
    memos: int
    chapters: tuple[str, ...]


class Memo(NamedTuple):
    id: str
    chapter: str
    heading: str
    day: date
    sentences: list[Sentence]


VOLUMES = [
    DemoVolume("demo1961v01", "Marenport, 1961", "marenport", date(1961, 1, 2), 360, 110, ("Marenport",)),
    DemoVolume("demo1962v02", "Marenport, 1962", "marenport", date(1962, 1, 2), 360, 110, ("Marenport",)),
    DemoVolume("demo1962v03", "The Islands", "sable-strait", date(1962, 1, 2), 360, 70, ("Sable Strait", "Fisheries")),
    DemoVolume("demo1961-62v04", "Alder-Voronin Letters", "letters", date(1961, 1, 9), 700, 50, ("Letters",)),
]
CRISES = [(date(1961, 7, 20), date(1961, 10, 5)), (date(1962, 4, 10), date(1962, 6, 1))]
PERSONS = {
    "Alder": "Alder, Thomas R.|President of the United States",
    "Voronin": "Voronin, Pavel I.|Chairman of the Council of Ministers of the Soviet Union",
    "Whitlock": "Whitlock, Edith|Secretary of State",
    "Halloran": "Halloran, James P.|Ambassador to the Soviet Union",
    "Okafor": "Okafor, Ruth|Member, National Security Council Staff",
}
CABLES = [
    'Telegram From the <gloss type="from">Mission at Marenport</gloss> to the '
    '<gloss type="to">Department of State</gloss>',
    "Memorandum From Secretary of State {Whitlock_from} to President {Alder_to}",
    "Memorandum From {Okafor_from} of the National Security Council Staff to Secretary of State {Whitlock_to}",
    "Letter From the Ambassador to the Soviet Union ({Halloran_from}) to Secretary of State {Whitlock_to}",
    "Memorandum of Conversation",
]
LETTERS = [
    "Letter From President {Alder_from} to Chairman {Voronin_to}",
    "Letter From Chairman {Voronin_from} to President {Alder_to}",
]
NAMES = {
    f"{name}_{role}": f'<persName corresp="#p_{name}" type="{role}">{name}</persName>'
    for name in PERSONS
    for role in ("from", "to")
}


def invent_memos(volume: DemoVolume, chance: random.Random) -> list[Memo]:
    memos = []
    for index, offset in enumerate(sorted(chance.choices(range(volume.days), k=volume.memos))):
        day = volume.start + timedelta(offset)
        tension = 0.35 if any(first <= day <= last for first, last in CRISES) else 0.06
        invented = (invent_sentence(chance, tension) for _ in range(chance.randint(8, 18)))
        sentences = list({sentence.text: sentence for sentence in invented}.values())
        heading = LETTERS[index % 2] if volume.stratum == "letters" else chance.choice(CABLES)
        chapter = volume.chapters[-1 if index >= volume.memos * 0.85 else 0]
        memos.append(Memo(f"d{index + 1}", chapter, heading.format(**NAMES), day, sentences))
    return memos


def as_tei(volume: DemoVolume, memos: list[Memo]) -> str:
    persons = "".join(
        '<item><hi rend="strong"><persName xml:id="p_{}">{}</persName>,</hi> {}</item>'.format(name, *entry.split("|"))
        for name, entry in PERSONS.items()
    )
    chapters = "".join(
        f'<div type="chapter" xml:id="ch{number}"><head>{chapter}</head>\n'
        + "\n".join(_document(memo) for memo in memos if memo.chapter == chapter)
        + "</div>"
        for number, chapter in enumerate(volume.chapters, 1)
    )
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{volume.id}">
<teiHeader><fileDesc><titleStmt><title type="complete">Invented demo volume: {volume.title}</title></titleStmt>
</fileDesc></teiHeader>
<text><front><div type="section" xml:id="persons"><head>List of Persons</head><list>{persons}</list></div></front>
<body>{chapters}</body></text></TEI>
"""


def _document(memo: Memo) -> str:
    number, texts = memo.id[1:], [sentence.text for sentence in memo.sentences]
    texts[0] += f'<note n="2" xml:id="{memo.id}fn2">This footnote is invented, like the document.</note>'
    paragraphs = "".join(f"<p>{' '.join(texts[start : start + 4])}</p>" for start in range(0, len(texts), 4))
    return (
        f'<div type="document" xml:id="{memo.id}" n="{number}"><head>{number}. {memo.heading}'
        f'<note n="1" type="source" xml:id="{memo.id}fn1">Source: Invented for the demo. Secret.</note></head>'
        f'<dateline><placeName>Marenport</placeName>, <date when="{memo.day}">{memo.day:%B} {memo.day.day}, '
        f"{memo.day.year}</date>.</dateline>{paragraphs}</div>"
    )
