//! The activity log, as the page reads it.

use std::time::SystemTime;

use axum::Json;
use axum::extract::Query;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use tablepro_runtime::{ActivityQuery, DeprecatedUse, LogError, SqliteLog, StoredActivity};

use super::api::{Answer, Shared};
use crate::error::Error;
use crate::threads::blocking;

#[derive(Deserialize)]
pub(super) struct Filter {
    limit: u32,
    before: Option<i64>,
    after: Option<i64>,
    category: Option<String>,
    outcome: Option<String>,
    text: Option<String>,
    #[serde(default)]
    deprecated: bool,
}

pub(super) async fn read(console: Shared, Query(filter): Query<Filter>) -> Answer {
    let Filter { limit, before: before_id, after: after_id, category, outcome, text, deprecated } = filter;
    let query = ActivityQuery { limit, before_id, after_id, category, outcome, text, deprecated, ..Default::default() };
    from_log(&console, move |log| Ok(log.query(&query)?.iter().map(entry).collect())).await
}

pub(super) async fn deprecations(console: Shared) -> Answer {
    let summary = |used: &DeprecatedUse| {
        json!({
            "surface": used.surface,
            "client": used.client,
            "uses": used.uses,
            "last_use": time(used.last_use),
        })
    };
    from_log(&console, move |log| Ok(log.deprecated_uses()?.iter().map(summary).collect())).await
}

async fn from_log(
    console: &Shared,
    read: impl FnOnce(SqliteLog) -> Result<Value, LogError> + Send + 'static,
) -> Answer {
    let log = console.gate.log.stored()?;
    Ok(Json(blocking(move || read(log)).await.map_err(|error| Error::Storage(error.to_string()))?))
}

fn entry(StoredActivity { id, activity, .. }: &StoredActivity) -> Value {
    json!({
        "id": id,
        "time": time(activity.time),
        "level": format!("{:?}", activity.level).to_lowercase(),
        "action": activity.action,
        "outcome": activity.outcome,
        "client": activity.client,
        "token": activity.caller_name,
        "subject": activity.subject,
        "details": activity.details,
        "deprecated": activity.deprecated,
    })
}

fn time(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or_default()
}
