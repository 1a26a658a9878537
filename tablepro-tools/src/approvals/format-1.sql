-- A row counts only until `lease` (milliseconds since the epoch), which its process renews for as long as it waits.
-- `link` is the hash of the link that a question came from, or that an attendant is there for.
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
