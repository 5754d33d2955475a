-- JSON: the versions of the codebook whose answers no longer count. "" stands for answers that have no version.
ALTER TABLE constructs ADD COLUMN superseded TEXT NOT NULL DEFAULT '[]';

-- A rename changes `construct` in every table, and `constructs.name`. Nothing else changes a row.
CREATE TABLE construct_events (
    id INTEGER PRIMARY KEY,
    happened_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    author TEXT NOT NULL,
    construct TEXT NOT NULL,
    event TEXT NOT NULL CHECK (event IN ('renamed', 'retired', 'restored')),
    former_name TEXT CHECK ((former_name NOT NULL) = (event = 'renamed'))
);

-- The check for lost answers finds the last one by this, whatever its construct is named now.
CREATE INDEX answers_by_time ON answers (given_at);

DROP VIEW current_labels;
DROP VIEW standing;
DROP VIEW history;

-- `turn` orders the answers by time. The id would put merged ones last, however old.
CREATE VIEW history AS
SELECT
    id, given_at, undone_at, coder, coder_kind, construct, text, value, fields, codebook_version, queue, draw,
    not_before, answers.fingerprint,
    coalesce(answers.volume, homes.volume) AS volume,
    coalesce(answers.document, homes.document) AS document,
    coalesce(uid, given_at || '/' || id || '/' || answers.fingerprint) AS uid,
    max(given_at, coalesce(not_before, '')) || printf('/%012d', id) AS turn,
    construct || '/' || coalesce(codebook_version, '') IN (
        SELECT name || '/' || version.value FROM constructs, json_each(constructs.superseded) AS version
        WHERE constructs.id IN (SELECT max(id) FROM constructs GROUP BY name)
    ) AS superseded
FROM answers
LEFT JOIN undone ON undone.answer = answers.id
LEFT JOIN homes ON homes.fingerprint = answers.fingerprint;

CREATE VIEW standing AS SELECT * FROM history WHERE undone_at IS NULL AND NOT superseded;

-- SQLite takes the other columns from the row that has the max().
CREATE VIEW current_labels AS
SELECT
    max(turn) AS turn, id, uid, given_at, coder, coder_kind, construct, volume, document, fingerprint, text,
    value, fields, codebook_version, queue, draw
FROM standing
WHERE value IS NOT NULL OR fields IS NOT NULL
GROUP BY construct, coder, volume, document, fingerprint;

-- The current labels that are yes or no and, where a coder has none for a sentence, their last superseded one.
CREATE VIEW kept_labels AS
SELECT
    max((NOT superseded) || turn) AS precedence, turn, given_at, coder, coder_kind, construct, volume, document,
    fingerprint, text, value, codebook_version, queue, draw, superseded
FROM history
WHERE undone_at IS NULL AND value IS NOT NULL
GROUP BY construct, coder, volume, document, fingerprint;
