-- state.db as tablepro-mcp 0.1.0 wrote it. Never change this file: a new format gets a folder of its own.
PRAGMA user_version = 1;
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
INSERT INTO connections VALUES ('811FA2C7-3A36-4533-B619-41D26FA826A1', 'Shop', '{"kind":"sqlite","host":"","port":0,"username":"","database":"/data/shop.db","schema":null,"options":null,"tls":{"mode":"prefer","authority":null,"certificate":null,"key":null}}', '"none"', '{"external_access":"readWrite","ai_policy":"alwaysAllow","safe_mode":"silent"}');
INSERT INTO connections VALUES ('83BFF453-AA11-422E-863D-D52F5D656FD2', 'Live', '{"kind":"postgres","host":"db.example","port":6432,"username":"ann","database":"live","schema":"app","options":"-c work_mem=1MB","tls":{"mode":"verify-full","authority":"/data/ca.pem","certificate":null,"key":null}}', '{"environment":"LIVE_PASSWORD"}', '{"external_access":"readOnly","ai_policy":"askEachTime","safe_mode":"safeModeFull"}');
INSERT INTO connections VALUES ('7513DB95-0325-4132-BB60-8BEE0DBEDB38', 'Payroll', '{"kind":"mariadb","host":"db.example","port":3306,"username":"bob","database":"pay","schema":null,"options":null,"tls":{"mode":"prefer","authority":null,"certificate":null,"key":null}}', '"none"', '{"external_access":"blocked","ai_policy":"never","safe_mode":"silent"}');
INSERT INTO served VALUES ('F9FAB192-C815-5F2C-82AF-8E20DAF16DF4', '{"kind":"mysql","host":"db.example","port":3306,"username":"ann","database":"given","schema":null,"options":null,"tls":{"mode":"prefer","authority":null,"certificate":null,"key":null}}', 0);
INSERT INTO tabs VALUES ('F7B7D429-FB59-496F-9EEA-D95F64F6E106', '811FA2C7-3A36-4533-B619-41D26FA826A1', '{"type":"table","table":"orders","database":"d","schema":"s"}', 1);
INSERT INTO tabs VALUES ('8964C9C1-3DA7-4BE2-A3EF-37D6ED07551C', '811FA2C7-3A36-4533-B619-41D26FA826A1', '{"type":"query","sql":"SELECT 1"}', 2);
INSERT INTO history VALUES (1, '5B0505B4-F640-4E1A-9A6D-CF7C1D49E9E9', '811FA2C7-3A36-4533-B619-41D26FA826A1', '/data/shop.db', 'SELECT count(*) FROM orders', 1.79908920384747409828e+09, 0.785, 1, NULL);
INSERT INTO history VALUES (2, 'CC4560EF-B3C7-4781-B1D5-26F16DC109BC', '811FA2C7-3A36-4533-B619-41D26FA826A1', '/data/shop.db', 'SELECT missing', 1.79908920392782688138e+09, 6.772, 0, 'no such column: missing');
