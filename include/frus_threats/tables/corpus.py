"""What is read from the volumes."""

from frus_threats.tables.declare import COLLECTION, DOCUMENT, FINGERPRINT, POSITION, VOLUME, Column, table, view

PARAGRAPH = Column("paragraph", "INTEGER", "Order of the paragraph in its document.")
ATTACHMENT = Column("attachment", "INTEGER", "Number of the attachment, from 1; 0 is the main text.")
HEADING = (
    Column("title", "VARCHAR", "The heading, without its number and footnotes."),
    Column(
        "date",
        "DATE",
        "The printed day, or the first of the printed month. Null for an editorial note, and if undated.",
    ),
    Column("place", "VARCHAR", "Place in the dateline."),
    Column("sender", "VARCHAR", "Sender, as the heading names them."),
    Column("recipient", "VARCHAR", "Recipient, as the heading names them."),
)
PRECISION = Column("date_precision", "VARCHAR", "day, month or year. With month or year, date is the first day of it.")
# The last day that a document's date may stand for, in SQL.
LATEST = (
    "CASE date_precision WHEN 'year' THEN make_date(year(date), 12, 31) WHEN 'month' THEN last_day(date) ELSE date END"
)
LINES = Column("lines", "DOUBLE", "Lines withheld, where the editors count lines. Less than one counts as a half.")
PAGES = Column("pages", "DOUBLE", "Pages withheld, where the editors count pages.")

TABLES = (
    table(
        "volumes",
        "One row for each loaded volume.",
        VOLUME,
        Column("title", "VARCHAR", "Full title."),
        Column("first_year", "INTEGER", "First year that the volume covers."),
        Column("last_year", "INTEGER", "Last year that the volume covers."),
        Column(
            "bad_dates",
            "INTEGER",
            "Dates that were not used, as impossible days or far outside its years.",
        ),
    ),
    table(
        "documents",
        "One row for each document, editorial note or annual message of the President.",
        VOLUME,
        DOCUMENT,
        Column("ordinal", "INTEGER", "Order of the document in its volume."),
        Column("chapter", "VARCHAR", "Title of the innermost chapter."),
        Column("chapters", "VARCHAR[]", "Titles of all enclosing compilations and chapters, outermost first."),
        Column(
            "kind", "VARCHAR", "telegram, memorandum, letter, editorial_note and so on, from the heading or a caption."
        ),
        *HEADING,
        Column("source_note", "VARCHAR", "The editors' note on where the original is kept."),
        Column("classification", "VARCHAR", "Classification marking, from the source note."),
        Column("url", "VARCHAR", "Citable address at history.state.gov. For your own documents, yours or null."),
        PRECISION,
    ),
    table("attachments", "Papers attached to a document.", VOLUME, DOCUMENT, ATTACHMENT, *HEADING, PRECISION),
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
        Column("footnote_offset", "INTEGER", "Characters before a footnote's mark, in the paragraph that cites it."),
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
        Column("in_frame", "BOOLEAN", "Whether it is in the sampling frame, and so in the denominator of shares."),
        Column(
            "frame_since",
            "INTEGER",
            "The first version of the frame that has the sentence. No draw on an earlier one could pick it. "
            "Null outside the frame.",
        ),
    ),
    table(
        "redactions",
        "One row for each document in which the editors mark something as not declassified.",
        VOLUME,
        DOCUMENT,
        Column("redactions", "INTEGER", "Marks in the document, the editors' footnotes aside."),
        LINES,
        PAGES,
        Column("withheld", "BOOLEAN", "Whether none of the document's text is printed."),
        Column("in_footnotes", "INTEGER", "Marks in the editors' footnotes."),
    ),
    view(
        "redaction_series",
        "How much of each collection is not declassified, by period.",
        COLLECTION,
        Column("grain", "VARCHAR", "week, month, quarter or year."),
        Column("period", "DATE", "First day of the period. Null for the documents that no date places in one."),
        Column("documents", "BIGINT", "Documents of the period."),
        Column("redacted_documents", "BIGINT", "Those with a redaction, withheld ones included."),
        Column("withheld_documents", "BIGINT", "Those of which no text is printed."),
        Column("redactions", "BIGINT", "Marks, the editors' footnotes aside."),
        LINES,
        PAGES,
        Column("sentences", "BIGINT", "Sentences in the frame."),
        Column("redacted_sentences", "BIGINT", "Those that hold a mark."),
    ),
)
