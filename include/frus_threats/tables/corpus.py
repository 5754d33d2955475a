"""What is read from the volumes."""

from frus_threats.tables.declare import DOCUMENT, FINGERPRINT, POSITION, VOLUME, Column, table

PARAGRAPH = Column("paragraph", "INTEGER", "Order of the paragraph in its document.")
ATTACHMENT = Column("attachment", "INTEGER", "Number of the attachment, from 1; 0 is the main text.")
HEADING = (
    Column("title", "VARCHAR", "The heading, without its number and footnotes."),
    Column("date", "DATE", "The printed day. Null for an editorial note, and where none is printed."),
    Column("place", "VARCHAR", "Place in the dateline."),
    Column("sender", "VARCHAR", "Sender, as the heading names them."),
    Column("recipient", "VARCHAR", "Recipient, as the heading names them."),
)

TABLES = (
    table(
        "volumes",
        "One row for each loaded volume.",
        VOLUME,
        Column("title", "VARCHAR", "Full title."),
        Column("first_year", "INTEGER", "First year that the volume covers."),
        Column("last_year", "INTEGER", "Last year that the volume covers."),
        Column("bad_dates", "INTEGER", "Dates in the source that name no real day, and were left null."),
    ),
    table(
        "documents",
        "One row for each document or editorial note.",
        VOLUME,
        DOCUMENT,
        Column("ordinal", "INTEGER", "Order of the document in its volume."),
        Column("chapter", "VARCHAR", "Title of the innermost chapter."),
        Column("chapters", "VARCHAR[]", "Titles of all enclosing compilations and chapters, outermost first."),
        Column("kind", "VARCHAR", "telegram, memorandum, letter, editorial_note and so on, from the heading."),
        *HEADING,
        Column("source_note", "VARCHAR", "The editors' note on where the original is kept."),
        Column("classification", "VARCHAR", "Classification marking, from the source note."),
        Column("url", "VARCHAR", "Citable address at history.state.gov."),
    ),
    table("attachments", "Papers attached to a document.", VOLUME, DOCUMENT, ATTACHMENT, *HEADING),
    table(
        "paragraphs",
        "All text of each document, the editors' included.",
        VOLUME,
        DOCUMENT,
        PARAGRAPH,
        ATTACHMENT,
        Column("role", "VARCHAR", "What the paragraph is: body, heading, footnote and so on."),
        Column("footnote", "VARCHAR", "A footnote's printed number. It follows the paragraph that cites it."),
        Column("text", "VARCHAR", "The text."),
    ),
    table(
        "sentences",
        "The sentences of the documents' bodies. The editors' words are not here.",
        VOLUME,
        DOCUMENT,
        POSITION,
        PARAGRAPH,
        ATTACHMENT,
        Column("text", "VARCHAR", "The sentence."),
        FINGERPRINT,
        Column("stems", "VARCHAR[]", "Porter stems in order, without stop words."),
        Column("in_frame", "BOOLEAN", "Whether the sentence counts in the denominator of a rate."),
    ),
)
