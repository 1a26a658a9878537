//! The log file: its tables, its version, and how times and levels are written in it.

use std::fs::{DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::Cause;
use crate::Level;

/// "tplg", so that another program's database is never written to.
const APPLICATION_ID: i32 = 0x7470_6c67;
const FORMAT: i32 = 1;
/// How long to wait for another process to finish writing.
const PATIENCE: Duration = Duration::from_secs(30);

/// Levels are stored as their index here.
pub(super) const LEVELS: [Level; 4] = [Level::Debug, Level::Info, Level::Warn, Level::Error];

const TABLES: &str = "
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
    ) STRICT, WITHOUT ROWID;";

pub(super) fn open(path: &Path) -> Result<Connection, Cause> {
    create_privately(path)?;
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    if is_blank(&connection)? {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have got there first.
        if is_blank(&transaction)? {
            transaction.execute_batch(TABLES)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", FORMAT)?;
        }
        transaction.commit()?;
    }
    // SQLite does not wait for the lock that a change of journal needs.
    let started = Instant::now();
    while let Err(error) = connection.pragma_update(None, "journal_mode", "wal") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    connection.pragma_update(None, "synchronous", "normal")?;
    Ok(connection)
}

/// Whether the file holds nothing yet. It is an error if it holds anything but a log that this version can use.
fn is_blank(connection: &Connection) -> Result<bool, Cause> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match connection.query_row(sql, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION_ID, FORMAT, _) => Ok(false),
        (APPLICATION_ID, format, _) => Err(format!("it is in format {format}, from a newer tablepro").into()),
        _ => Err("it is some other SQLite database".into()),
    }
}

/// On Windows a new file takes the access rules of its folder, which under a user's profile are private.
fn create_privately(path: &Path) -> std::io::Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folder.recursive(true).create(path.parent().unwrap_or(path))?;
    // An existing file is not opened, since closing it would drop this process's SQLite locks on it.
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

pub(super) fn millis(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis().try_into().unwrap_or(i64::MAX))
}

pub(super) fn time(millis: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(millis.try_into().unwrap_or_default())
}

pub(super) fn level_number(level: Level) -> u8 {
    (0..).zip(LEVELS).find_map(|(number, known)| (known == level).then_some(number)).unwrap_or_default()
}
