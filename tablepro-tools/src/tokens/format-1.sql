-- Times are milliseconds since the epoch. `connections` is a JSON list of ids, or JSON null for all.
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    prefix TEXT NOT NULL,
    salt BLOB NOT NULL,
    hash TEXT NOT NULL,
    scope TEXT NOT NULL,
    connections TEXT NOT NULL,
    created INTEGER NOT NULL,
    last_used INTEGER,
    expires INTEGER,
    revoked INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX tokens_by_prefix ON tokens (prefix);
