//! The activity log in `activity.db`, and what this server adds to the runtime's entries: its start and stop, each
//! statement, and why a call was forbidden.

use serde::Deserialize;
use tablepro_runtime::{Activity, ActivitySink, Call, Kind, Level, Next, Outcome, Server, SqliteLog};

use crate::error::{Error, Result};
use crate::home::Home;
use crate::id::Id;

/// How much of a statement or a refusal is kept.
const LOGGED_CHARACTERS: usize = 256;
/// The code of [`Error::Forbidden`].
const FORBIDDEN: &str = "FORBIDDEN";

/// The stored log, or why there is none: a server whose home cannot be written still answers queries.
#[derive(Clone)]
pub(crate) struct Log(Result<SqliteLog, String>);

impl Log {
    pub fn open(home: &Home) -> Self {
        let log = SqliteLog::open(home.path().join("activity.db")).map_err(|error| error.to_string());
        Self(log.inspect_err(|error| tracing::warn!("{error}; set TABLEPRO_HOME to keep the files elsewhere")))
    }

    pub fn stored(&self) -> Result<SqliteLog> {
        self.0.clone().map_err(Error::Storage)
    }

    pub fn record(&self, activity: &Activity) {
        self.0.iter().for_each(|log| log.record(activity));
    }

    /// Makes this the server's log.
    pub fn attach(&self, server: Server) -> Server {
        let log = self.clone();
        let keep = |server: Server, log: &SqliteLog| server.state(log.clone()).activity_sink(Unrepeated(log.clone()));
        let server = self.0.iter().fold(server, keep);
        server.middleware(record_refusal).while_serving(move |service| {
            let (log, process) = (log.clone(), format!("Process {}", std::process::id()));
            log.record(&Activity::new("admin", "server.started").details(&process));
            async move {
                service.stopping().await;
                log.record(&Activity::new("admin", "server.stopped").details(process));
            }
        })
    }
}

/// The activity log's entry for a statement whose passwords have been masked.
pub(crate) fn query_activity(connection: Id, masked_sql: &str, succeeded: bool) -> Activity {
    Activity::new("query", "query.executed")
        .level(Level::Debug)
        .outcome(if succeeded { "success" } else { "error" })
        .subject(connection.to_string())
        .details(shortened(masked_sql))
}

fn shortened(text: &str) -> String {
    text.chars().take(LOGGED_CHARACTERS).collect()
}

/// The one argument that is logged. Tools, resources and links each have their own name for it.
#[derive(Deserialize)]
struct Addressed {
    #[serde(alias = "id", alias = "connection")]
    connection_id: Id,
}

/// Logs a forbidden use as denied, with its reason and connection.
async fn record_refusal(call: Call, next: Next) -> Outcome {
    let outcome = next.run().await;
    if let Some(error) = outcome.as_ref().err().filter(|error| error.code() == FORBIDDEN) {
        let entry = match call.kind() {
            Kind::Resource => Activity::new("resource", "resource.read").level(Level::Warn),
            // `open` reports a link's refusal itself, and needs no warning beside it.
            Kind::UrlAction => Activity::new("link", "link.open").level(Level::Debug),
            _ => Activity::new("tool", format!("tool.{}", call.name())).level(Level::Warn),
        };
        let mut details = shortened(error.message());
        if let Ok(Addressed { connection_id }) = serde_json::from_str(call.arguments()) {
            details += &format!(" (connection {connection_id})");
        }
        call.context().record(entry.outcome("denied").subject(call.name()).details(details));
    }
    outcome
}

/// Leaves out the runtime's own entry for a forbidden use, which has only the error's code.
struct Unrepeated(SqliteLog);

impl ActivitySink for Unrepeated {
    fn record(&self, activity: &Activity) {
        let is_use = matches!(activity.category.as_str(), "tool" | "resource" | "link");
        if !is_use || activity.details.as_deref() != Some(FORBIDDEN) {
            self.0.record(activity);
        }
    }

    fn flush(&self) {
        self.0.flush();
    }
}
