-- approvals.db as tablepro-mcp 0.1.0 wrote it. Never change this file: a new format gets a folder of its own.
PRAGMA user_version = 1;
CREATE TABLE questions (
    id TEXT PRIMARY KEY,
    link TEXT,
    question TEXT NOT NULL,
    deadline INTEGER NOT NULL,
    lease INTEGER NOT NULL,
    decision TEXT
) STRICT;
CREATE TABLE attendants (
    id TEXT PRIMARY KEY,
    link TEXT,
    lease INTEGER NOT NULL
) STRICT;
