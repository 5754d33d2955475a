-- Each sheet that added answers, so that it can be withdrawn whole. Their ids are this home's, so no merge copies it.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY,
    imported_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%S')),
    sheet TEXT NOT NULL,  -- The file's name, without its folder.
    first_answer INTEGER NOT NULL,
    last_answer INTEGER NOT NULL
);
