"""Who writes, who reads and who is named."""

from frus_threats.tables.declare import DOCUMENT, POSITION, VOLUME, Column, table

CCODE = Column("ccode", "INTEGER", "Correlates of War code in the document's year. Null outside the state system.")

TABLES = (
    table(
        "persons",
        "Each volume's list of persons. Volumes before the 1950s have none.",
        VOLUME,
        Column("person_id", "VARCHAR", "The entry's id within the volume."),
        Column("person", "VARCHAR", "Name, surname first."),
        Column("description", "VARCHAR", "The posts held, in the editors' words."),
    ),
    table(
        "correspondents",
        "The first sender and first recipient of each document that names one.",
        VOLUME,
        DOCUMENT,
        Column("role", "VARCHAR", "sender or recipient."),
        Column(
            "person", "VARCHAR", "Name as in persons or our table of leaders, else as printed. Null for an institution."
        ),
        Column("office", "VARCHAR", "Title or institution, from the heading, else from where resolved_from says."),
        Column("country", "VARCHAR", "The state or organization served, named as in mentions. Null if unknown."),
        Column(
            "seniority",
            "VARCHAR",
            "head_of_government, cabinet, ambassador_or_under_secretary or staff. Null for an institution.",
        ),
        Column(
            "resolved_from",
            "VARCHAR",
            "heading, list_of_persons, office_holders (our table of leaders), letter (its dateline, signature or"
            " address), volume (another document), correspondence (the other party and the chapter),"
            " carried_letter for a leader whose letter travels inside a telegram, or columns (your own).",
        ),
        Column(
            "agency",
            "VARCHAR",
            "White House, State, embassy, Defense, JCS, military, CIA, Treasury, Congress, executive,"
            " foreign ministry, international, private or other. Null if unknown.",
        ),
        CCODE,
    ),
    table(
        "mentions",
        "The states and blocs that each sentence names. A mention does not show who is feared.",
        VOLUME,
        DOCUMENT,
        POSITION,
        Column("actor", "VARCHAR", "The state or bloc, under one name however the sentence writes it."),
        Column("kind", "VARCHAR", "state or bloc."),
        CCODE,
        key="volume document position actor",
        nullable="ccode",
    ),
    table(
        "actors",
        "The states and blocs, with one row for each spell in the state system. Codes and years are from the"
        " Correlates of War Project's State System Membership List, v2016.",
        Column("actor", "VARCHAR", "The name used in mentions and correspondents."),
        Column("kind", "VARCHAR", "state, bloc or organization."),
        Column("ccode", "INTEGER", "Correlates of War code. Null for an actor that never had one."),
        Column("first_year", "INTEGER", "First year in which the actor has this code."),
        Column("last_year", "INTEGER", "Last year in which the actor has this code. The list ends in 2016."),
        key="actor first_year",
        nullable="ccode first_year last_year",
    ),
)
