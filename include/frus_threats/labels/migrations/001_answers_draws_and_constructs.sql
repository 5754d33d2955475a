-- Rows are only ever added.

CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    given_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    coder TEXT NOT NULL,
    coder_kind TEXT NOT NULL CHECK (coder_kind IN ('person', 'model')),
    construct TEXT NOT NULL,
    volume TEXT,  -- Null, as is document, when a sheet gave only the text.
    document TEXT,
    fingerprint TEXT NOT NULL,
    text TEXT,
    value INTEGER CHECK (value IN (0, 1)),  -- Null for a skip.
    queue TEXT NOT NULL,
    draw TEXT
);
CREATE INDEX answers_by_sentence ON answers (construct, fingerprint);
CREATE INDEX answers_by_coder ON answers (construct, coder);

CREATE TABLE undone (
    answer INTEGER PRIMARY KEY,
    undone_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f'))
);

-- Where a sentence that came as bare text was first found.
CREATE TABLE homes (fingerprint TEXT PRIMARY KEY, volume TEXT NOT NULL, document TEXT NOT NULL);

CREATE TABLE frames (
    frame TEXT PRIMARY KEY,
    sentences INTEGER NOT NULL,
    documents TEXT NOT NULL  -- JSON: the document ids of each volume.
);

CREATE TABLE draws (
    draw TEXT PRIMARY KEY,
    drawn_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    frame TEXT NOT NULL,
    stratum TEXT NOT NULL,
    seed INTEGER NOT NULL,
    purpose TEXT  -- Whose Random queue the draw feeds. Null for a sheet.
);

CREATE TABLE drawn (
    draw TEXT NOT NULL,
    rank INTEGER NOT NULL,
    volume TEXT NOT NULL,
    document TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (draw, rank)
) WITHOUT ROWID;

CREATE TABLE constructs (
    id INTEGER PRIMARY KEY,
    saved_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    author TEXT NOT NULL,
    name TEXT NOT NULL,
    codebook TEXT NOT NULL,
    words TEXT NOT NULL  -- JSON
);

CREATE VIEW history AS
SELECT
    id, given_at, undone_at, coder, coder_kind, construct, text, value, queue, draw, answers.fingerprint,
    coalesce(answers.volume, homes.volume) AS volume,
    coalesce(answers.document, homes.document) AS document
FROM answers
LEFT JOIN undone ON undone.answer = answers.id
LEFT JOIN homes ON homes.fingerprint = answers.fingerprint;

CREATE VIEW standing AS SELECT * FROM history WHERE undone_at IS NULL;

-- SQLite takes the other columns from the row that has the max().
CREATE VIEW current_labels AS
SELECT max(id) AS id, given_at, coder, coder_kind, construct, volume, document, fingerprint, text, value, queue, draw
FROM standing
WHERE value IS NOT NULL
GROUP BY construct, coder, volume, document, fingerprint;
