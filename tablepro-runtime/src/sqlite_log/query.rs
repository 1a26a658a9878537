//! Reads entries and counts back from the log.

use std::time::SystemTime;

use rusqlite::{Connection, Row, named_params};

use super::store::{LEVELS, level_number, millis, time};
use crate::{Activity, Level};

/// Which entries to read. Every filter that is set must hold; the default is the newest 100.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActivityQuery {
    /// From this time on.
    pub since: Option<SystemTime>,
    /// Up to this time.
    pub until: Option<SystemTime>,
    /// At this level or above.
    pub level: Option<Level>,
    /// With this category.
    pub category: Option<String>,
    /// With this action.
    pub action: Option<String>,
    /// With this outcome.
    pub outcome: Option<String>,
    /// From the client with this name.
    pub client: Option<String>,
    /// By the caller with this id or name.
    pub caller: Option<String>,
    /// With this subject, such as a tool's name.
    pub subject: Option<String>,
    /// With this in its action, subject, details, client or caller's name, whatever the case of its ASCII letters.
    pub text: Option<String>,
    /// Only uses of something deprecated.
    pub deprecated: bool,
    /// The entries that came straight after this one, for following the log without a gap.
    pub after_id: Option<i64>,
    /// The entries before this one, for paging back.
    pub before_id: Option<i64>,
    /// At most this many.
    pub limit: u32,
}

/// An entry with its place in the log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredActivity {
    /// Greater for each later entry, and never used again.
    pub id: i64,
    /// The entry. Its time is kept to the millisecond.
    pub activity: Activity,
}

/// One client's uses of one deprecated surface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeprecatedUse {
    /// As in [`Activity::deprecated`].
    pub surface: String,
    /// The name that the client gave, if it gave one.
    pub client: Option<String>,
    /// How many uses there were.
    pub uses: u64,
    /// When the last was.
    pub last_use: SystemTime,
}

impl Default for ActivityQuery {
    fn default() -> Self {
        Self {
            since: None,
            until: None,
            level: None,
            category: None,
            action: None,
            outcome: None,
            client: None,
            caller: None,
            subject: None,
            text: None,
            deprecated: false,
            after_id: None,
            before_id: None,
            limit: 100,
        }
    }
}

pub(super) fn entries(connection: &Connection, query: &ActivityQuery) -> rusqlite::Result<Vec<StoredActivity>> {
    let order = if query.after_id.is_some() { "ASC" } else { "DESC" };
    // `+time_ms` keeps the walk on the ids, where the limit ends it early.
    let mut statement = connection.prepare(&format!(
        "SELECT * FROM (
             SELECT * FROM activity
             WHERE id > :after AND id < :before AND +time_ms BETWEEN :since AND :until AND level >= :level
               AND (:category IS NULL OR category = :category) AND (:action IS NULL OR action = :action)
               AND (:outcome IS NULL OR outcome = :outcome) AND (:client IS NULL OR client = :client)
               AND (:caller IS NULL OR :caller IN (caller, caller_name)) AND (:subject IS NULL OR subject = :subject)
               AND (:text IS NULL
                    OR instr(lower(concat_ws(char(10), action, subject, details, client, caller_name)), lower(:text)))
               AND (NOT :deprecated OR deprecated IS NOT NULL)
             ORDER BY id {order} LIMIT :limit
         ) ORDER BY id DESC"
    ))?;
    let parameters = named_params! {
        ":after": query.after_id.unwrap_or(0),
        ":before": query.before_id.unwrap_or(i64::MAX),
        ":since": query.since.map_or(0, millis),
        ":until": query.until.map_or(i64::MAX, millis),
        ":level": query.level.map_or(0, level_number),
        ":category": query.category,
        ":action": query.action,
        ":outcome": query.outcome,
        ":client": query.client,
        ":caller": query.caller,
        ":subject": query.subject,
        ":text": query.text,
        ":deprecated": query.deprecated,
        ":limit": query.limit,
    };
    statement.query_map(parameters, entry)?.collect()
}

fn entry(row: &Row<'_>) -> rusqlite::Result<StoredActivity> {
    let activity = Activity {
        time: time(row.get("time_ms")?),
        level: LEVELS.get(usize::from(row.get::<_, u8>("level")?)).copied().unwrap_or(Level::Error),
        category: row.get("category")?,
        action: row.get("action")?,
        outcome: row.get("outcome")?,
        client: row.get("client")?,
        client_version: row.get("client_version")?,
        caller: row.get("caller")?,
        caller_name: row.get("caller_name")?,
        subject: row.get("subject")?,
        details: row.get("details")?,
        deprecated: row.get("deprecated")?,
    };
    Ok(StoredActivity { id: row.get("id")?, activity })
}

pub(super) fn deprecated_uses(connection: &Connection) -> rusqlite::Result<Vec<DeprecatedUse>> {
    let sql = "SELECT surface, nullif(client, ''), uses, last_ms FROM deprecated_use ORDER BY surface, last_ms DESC";
    let read = |row: &Row<'_>| {
        let (surface, client, uses, last) = <(String, Option<String>, i64, i64)>::try_from(row)?;
        Ok(DeprecatedUse { surface, client, uses: uses.unsigned_abs(), last_use: time(last) })
    };
    connection.prepare(sql)?.query_map([], read)?.collect()
}
