"""Who speaks."""

from frus_threats.tables.declare import COUNT, DOCUMENT, POSITION, VOLUME, Column, table

TABLES = (
    table(
        "voices",
        "Whose words each sentence of the frame gives. Reported speech belongs to the one who is reported.",
        VOLUME,
        DOCUMENT,
        POSITION,
        Column("speaker", "VARCHAR", "author, or the speaker as printed: by surname, else by title."),
        Column("side", "VARCHAR", "The state or organization that the speaker serves, or unknown."),
        Column("person", "VARCHAR", "Name as in correspondents. Null for an institution, or if unknown."),
        Column("agency", "VARCHAR", "As in correspondents. Null if unknown."),
        Column("seniority", "VARCHAR", "As in correspondents. Null for an institution, or if unknown."),
        Column("audience", "VARCHAR", "The recipient's side, or the other side of a talk. Null if unknown."),
        Column("turn", "INTEGER", "Starts at 0 in each document, and goes up when the speaker changes.", COUNT),
        Column(
            "cue",
            "VARCHAR",
            "How the speaker is known: author, label (a transcript), reported (a verb of speech in this sentence),"
            " continued (from an earlier sentence), or letter (a text that the document carries).",
        ),
        key="volume document position",
        nullable="person agency seniority audience",
    ),
)
