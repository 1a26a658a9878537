CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    target TEXT NOT NULL,
    password_source TEXT NOT NULL,
    settings TEXT NOT NULL
) STRICT;

CREATE TABLE served (
    id TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    writable INTEGER NOT NULL
) STRICT;

-- The tab with the highest `focus` is the active one.
CREATE TABLE tabs (
    id TEXT PRIMARY KEY,
    connection_id TEXT NOT NULL,
    content TEXT NOT NULL,
    focus INTEGER NOT NULL,
    UNIQUE (connection_id, content)
) STRICT;

CREATE TABLE history (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    connection_id TEXT NOT NULL,
    database_name TEXT NOT NULL,
    query TEXT NOT NULL,
    executed_at REAL NOT NULL,
    execution_time_ms REAL NOT NULL,
    row_count INTEGER NOT NULL,
    error_message TEXT
) STRICT;
CREATE INDEX history_by_time ON history (executed_at);

CREATE VIRTUAL TABLE history_text USING fts5 (query, content = history, content_rowid = number);
CREATE TRIGGER history_added AFTER INSERT ON history BEGIN
    INSERT INTO history_text (rowid, query) VALUES (new.number, new.query);
END;
CREATE TRIGGER history_removed AFTER DELETE ON history BEGIN
    INSERT INTO history_text (history_text, rowid, query) VALUES ('delete', old.number, old.query);
END;
