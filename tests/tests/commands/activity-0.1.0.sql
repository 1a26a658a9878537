-- An activity log that 0.1.0 wrote, as `sqlite3 .dump` prints it, after the pragmas of its header. Never edit it.
PRAGMA application_id=1953524839;
PRAGMA user_version=1;
PRAGMA journal_mode=wal;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO activity VALUES(2,1798900000001,0,'tool','tool.add','success',NULL,NULL,NULL,NULL,'add',NULL,NULL);
INSERT INTO activity VALUES(3,1798900000002,1,'tool','tool.search','success','editor','1.2',NULL,NULL,NULL,'Use `find` instead.','tool search');
INSERT INTO activity VALUES(4,1798900000003,2,'auth','auth.failed','denied',NULL,NULL,'7','Zoë',NULL,NULL,NULL);
INSERT INTO activity VALUES(5,1798900000004,3,'link','link.open','error',NULL,NULL,NULL,NULL,NULL,replace('it''s\nbroken','\n',char(10)),NULL);
CREATE TABLE deprecated_use (
        surface TEXT NOT NULL,
        client TEXT NOT NULL,
        uses INTEGER NOT NULL,
        last_ms INTEGER NOT NULL,
        PRIMARY KEY (surface, client)
    ) STRICT, WITHOUT ROWID;
INSERT INTO deprecated_use VALUES('tool search','',1,1798900000000);
INSERT INTO deprecated_use VALUES('tool search','editor',1,1798900000002);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('activity',5);
CREATE INDEX activity_by_time ON activity (time_ms);
COMMIT;
