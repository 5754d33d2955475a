-- The same in every home that the answer is merged into. Null in older rows, for which `history` derives one.
ALTER TABLE answers ADD COLUMN uid TEXT;
-- A label that is not yes or no, such as {"degree": 2}. A skip has neither value nor fields.
ALTER TABLE answers ADD COLUMN fields TEXT CHECK (fields IS NULL OR json_type(fields) = 'object');
ALTER TABLE answers ADD COLUMN codebook_version TEXT;
-- The time of the answer that this one followed. It keeps a correction on top when a clock has been set back.
ALTER TABLE answers ADD COLUMN not_before TEXT;

UPDATE answers SET not_before = earlier.latest
FROM (SELECT id, max(given_at) OVER (ORDER BY id) AS latest FROM answers) AS earlier
WHERE earlier.id = answers.id AND earlier.latest > answers.given_at;

-- The text of each codebook that answers were given under.
CREATE TABLE codebooks (version TEXT PRIMARY KEY, codebook TEXT NOT NULL);

-- Names that differ only in case or spacing are one coder, spelt as at first.
CREATE TABLE coders (folded TEXT PRIMARY KEY, name TEXT NOT NULL);

INSERT INTO coders
SELECT folded, coder FROM (SELECT fold_name(coder) AS folded, coder, min(id) FROM answers GROUP BY 1);

UPDATE answers SET coder = coders.name
FROM coders
WHERE coders.folded = fold_name(answers.coder) AND coders.name != answers.coder;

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
    max(given_at, coalesce(not_before, '')) || printf('/%012d', id) AS turn
FROM answers
LEFT JOIN undone ON undone.answer = answers.id
LEFT JOIN homes ON homes.fingerprint = answers.fingerprint;

CREATE VIEW standing AS SELECT * FROM history WHERE undone_at IS NULL;

-- SQLite takes the other columns from the row that has the max().
CREATE VIEW current_labels AS
SELECT
    max(turn) AS turn, id, uid, given_at, coder, coder_kind, construct, volume, document, fingerprint, text,
    value, fields, codebook_version, queue, draw
FROM standing
WHERE value IS NOT NULL OR fields IS NOT NULL
GROUP BY construct, coder, volume, document, fingerprint;
