-- A dump of a journal of format 1, as written on the invented corpus by the code of that format.
BEGIN TRANSACTION;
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
INSERT INTO "answers" VALUES(1,'2027-01-04 17:30:51.606','Ann','person','resolve','demo1961v01','d33','383125a206d49b25','Two battalions of our allies will rotate by way of the ferry tomorrow.',1,'imported','draw-8b435749b755');
INSERT INTO "answers" VALUES(2,'2027-01-04 17:30:51.606','Ann','person','resolve','demo1961v01','d14','b4206e54524391dc','Our attaché said that the British would discuss trade credits next month.',0,'imported','draw-8b435749b755');
INSERT INTO "answers" VALUES(3,'2027-01-04 17:30:51.606','Ann','person','resolve','demo1961v01','d12','6b29728eb2a5fd3a','The Minister added that our allies fear a poor harvest and will raise visa fees.',0,'imported','draw-8b435749b755');
INSERT INTO "answers" VALUES(4,'2027-01-04 17:30:51.606','Ann','person','resolve','demo1961v01','d30','8862b38c2c5866c6','General Marsh remarked that the French fear a poor harvest and will raise the draft note.',1,'imported','draw-8b435749b755');
INSERT INTO "answers" VALUES(5,'2027-01-04 17:30:51.697','ann','person','resolve','demo1961v01','d33','383125a206d49b25','Two battalions of our allies will rotate by way of the ferry tomorrow.',0,'reading',NULL);
INSERT INTO "answers" VALUES(6,'2027-01-04 17:30:51.708','bob','person','resolve','demo1961v01','d14','b4206e54524391dc','Our attaché said that the British would discuss trade credits next month.',1,'second_opinion',NULL);
INSERT INTO "answers" VALUES(7,'2027-01-04 17:30:51.748','bob','person','resolve','demo1961v01','d12','6b29728eb2a5fd3a','The Minister added that our allies fear a poor harvest and will raise visa fees.',NULL,'second_opinion',NULL);
INSERT INTO "answers" VALUES(8,'2027-01-04 17:30:51.785','bob','person','resolve','demo1961v01','d30','8862b38c2c5866c6','General Marsh remarked that the French fear a poor harvest and will raise the draft note.',0,'second_opinion',NULL);
INSERT INTO "answers" VALUES(9,'2027-01-04 17:30:51.851','robot','model','threat',NULL,NULL,'6b29728eb2a5fd3a','The Minister added that our allies fear a poor harvest and will raise visa fees.',1,'imported',NULL);
INSERT INTO "answers" VALUES(10,'2027-01-04 17:30:51.851','robot','model','threat',NULL,NULL,'45635d0013466eff','This invented sentence is in no volume.',0,'imported',NULL);
CREATE TABLE constructs (
    id INTEGER PRIMARY KEY,
    saved_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    author TEXT NOT NULL,
    name TEXT NOT NULL,
    codebook TEXT NOT NULL,
    words TEXT NOT NULL  -- JSON
);
INSERT INTO "constructs" VALUES(1,'2027-01-04 17:30:51.168','ann','resolve','Firmness.','["ferries"]');
INSERT INTO "constructs" VALUES(2,'2027-01-04 17:30:51.175','ann','resolve','Firmness, revised.','["ferries"]');
CREATE TABLE drawn (
    draw TEXT NOT NULL,
    rank INTEGER NOT NULL,
    volume TEXT NOT NULL,
    document TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (draw, rank)
) WITHOUT ROWID;
INSERT INTO "drawn" VALUES('draw-8b435749b755',1,'demo1961v01','d33','383125a206d49b25');
INSERT INTO "drawn" VALUES('draw-8b435749b755',2,'demo1961v01','d14','b4206e54524391dc');
INSERT INTO "drawn" VALUES('draw-8b435749b755',3,'demo1961v01','d12','6b29728eb2a5fd3a');
INSERT INTO "drawn" VALUES('draw-8b435749b755',4,'demo1961v01','d30','8862b38c2c5866c6');
CREATE TABLE draws (
    draw TEXT PRIMARY KEY,
    drawn_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f')),
    frame TEXT NOT NULL,
    stratum TEXT NOT NULL,
    seed INTEGER NOT NULL,
    purpose TEXT  -- Whose Random queue the draw feeds. Null for a sheet.
);
INSERT INTO "draws" VALUES('draw-8b435749b755','2027-01-04 17:30:51.513','frame-1624a27e35850631','all collections',1,NULL);
CREATE TABLE frames (
    frame TEXT PRIMARY KEY,
    sentences INTEGER NOT NULL,
    documents TEXT NOT NULL  -- JSON: the document ids of each volume.
);
INSERT INTO "frames" VALUES('frame-1624a27e35850631',1383,'{"demo1961v01": ["d1", "d10", "d100", "d101", "d102", "d103", "d104", "d105", "d106", "d107", "d108", "d109", "d11", "d110", "d12", "d13", "d14", "d15", "d16", "d17", "d18", "d19", "d2", "d20", "d21", "d22", "d23", "d24", "d25", "d26", "d27", "d28", "d29", "d3", "d30", "d31", "d32", "d33", "d34", "d35", "d36", "d37", "d38", "d39", "d4", "d40", "d41", "d42", "d43", "d44", "d45", "d46", "d47", "d48", "d49", "d5", "d50", "d51", "d52", "d53", "d54", "d55", "d56", "d57", "d58", "d59", "d6", "d60", "d61", "d62", "d63", "d64", "d65", "d66", "d67", "d68", "d69", "d7", "d70", "d71", "d72", "d73", "d74", "d75", "d76", "d77", "d78", "d79", "d8", "d80", "d81", "d82", "d83", "d84", "d85", "d86", "d87", "d88", "d89", "d9", "d90", "d91", "d92", "d93", "d94", "d95", "d96", "d97", "d98", "d99"]}');
CREATE TABLE homes (fingerprint TEXT PRIMARY KEY, volume TEXT NOT NULL, document TEXT NOT NULL);
INSERT INTO "homes" VALUES('6b29728eb2a5fd3a','demo1961v01','d12');
CREATE TABLE undone (
    answer INTEGER PRIMARY KEY,
    undone_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f'))
);
INSERT INTO "undone" VALUES(8,'2027-01-04 17:30:51.806');
CREATE INDEX answers_by_sentence ON answers (construct, fingerprint);
CREATE INDEX answers_by_coder ON answers (construct, coder);
CREATE VIEW history AS
SELECT
    id, given_at, undone_at, coder, coder_kind, construct, text, value, queue, draw, answers.fingerprint,
    coalesce(answers.volume, homes.volume) AS volume,
    coalesce(answers.document, homes.document) AS document
FROM answers
LEFT JOIN undone ON undone.answer = answers.id
LEFT JOIN homes ON homes.fingerprint = answers.fingerprint;
CREATE VIEW standing AS SELECT * FROM history WHERE undone_at IS NULL;
CREATE VIEW current_labels AS
SELECT max(id) AS id, given_at, coder, coder_kind, construct, volume, document, fingerprint, text, value, queue, draw
FROM standing
WHERE value IS NOT NULL
GROUP BY construct, coder, volume, document, fingerprint;
COMMIT;
PRAGMA user_version = 1;
