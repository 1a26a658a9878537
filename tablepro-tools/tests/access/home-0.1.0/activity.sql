-- activity.db as tablepro-mcp 0.1.0 wrote it. Never change this file: a new format gets a folder of its own.
PRAGMA user_version = 1;
PRAGMA application_id = 1953524839;
CREATE TABLE activity (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time_ms INTEGER NOT NULL,
        level INTEGER NOT NULL,
        category TEXT NOT NULL,
        action TEXT NOT NULL,
        outcome TEXT NOT NULL,
        client TEXT,
        client_version TEXT,
        caller TEXT,
        caller_name TEXT,
        subject TEXT,
        details TEXT,
        deprecated TEXT
    ) STRICT;
CREATE INDEX activity_by_time ON activity (time_ms);
CREATE TABLE deprecated_use (
        surface TEXT NOT NULL,
        client TEXT NOT NULL,
        uses INTEGER NOT NULL,
        last_ms INTEGER NOT NULL,
        PRIMARY KEY (surface, client)
    ) STRICT, WITHOUT ROWID;
INSERT INTO activity VALUES (1, 1799089203526, 1, 'admin', 'token.created', 'success', NULL, NULL, '88FBF9E3-8B45-4A48-92B3-946AB89F5833', 'old', NULL, 'readOnly', NULL);
INSERT INTO activity VALUES (2, 1799089203598, 1, 'admin', 'token.revoked', 'success', NULL, NULL, '88FBF9E3-8B45-4A48-92B3-946AB89F5833', 'old', NULL, 'readOnly', NULL);
INSERT INTO activity VALUES (3, 1799089203685, 1, 'admin', 'token.created', 'success', NULL, NULL, '2CF34503-74DF-4B5B-8747-6EE4B5580120', 'cursor', NULL, 'readWrite', NULL);
INSERT INTO activity VALUES (4, 1799089203750, 1, 'admin', 'token.created', 'success', NULL, NULL, '24487838-1F55-403E-979F-AFAFCAAA46DC', 'served', NULL, 'readOnly', NULL);
INSERT INTO activity VALUES (5, 1799089203848, 0, 'query', 'query.executed', 'success', 'command-line', '0.1.0', NULL, NULL, '811FA2C7-3A36-4533-B619-41D26FA826A1', 'SELECT count(*) FROM orders', NULL);
INSERT INTO activity VALUES (6, 1799089203858, 0, 'tool', 'tool.execute_query', 'success', 'command-line', '0.1.0', NULL, NULL, 'execute_query', NULL, NULL);
INSERT INTO activity VALUES (7, 1799089203934, 0, 'query', 'query.executed', 'error', 'command-line', '0.1.0', NULL, NULL, '811FA2C7-3A36-4533-B619-41D26FA826A1', 'SELECT missing', NULL);
INSERT INTO activity VALUES (8, 1799089203942, 0, 'tool', 'tool.execute_query', 'error', 'command-line', '0.1.0', NULL, NULL, 'execute_query', 'QUERY_FAILED', NULL);
INSERT INTO activity VALUES (9, 1799089204043, 2, 'access', 'access.denied', 'denied', 'command-line', '0.1.0', NULL, NULL, '811FA2C7-3A36-4533-B619-41D26FA826A1', 'execute_query: Forbidden: This statement can destroy data. Ask the user, then send it to confirm_destructive_operation.', NULL);
INSERT INTO activity VALUES (10, 1799089204043, 0, 'tool', 'tool.execute_query', 'error', 'command-line', '0.1.0', NULL, NULL, 'execute_query', 'FORBIDDEN', NULL);
INSERT INTO activity VALUES (11, 1799089204113, 0, 'link', 'link.open', 'success', NULL, NULL, NULL, NULL, 'tablepro://connect/{connection}/database/{database}/schema/{schema}/table/{table}', NULL, NULL);
INSERT INTO activity VALUES (12, 1799089204266, 1, 'access', 'access.approval', 'success', NULL, NULL, NULL, NULL, NULL, 'Open this SQL from a link?', NULL);
INSERT INTO activity VALUES (13, 1799089204274, 0, 'link', 'link.open', 'success', NULL, NULL, NULL, NULL, 'tablepro://connect/{connection}/query{?sql}', NULL, NULL);
