//! The activity log: what an entry holds, the trait for places that keep entries, and the copy that goes to `tracing`.
//!
//! An entry never holds arguments, results or the URI that was read, since any of them may carry a secret.

use std::time::SystemTime;

use crate::Caller;

/// The `tracing` target of activity entries.
const TARGET: &str = "activity";

/// One entry of the activity log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// When it happened.
    pub time: SystemTime,
    /// How much it matters.
    pub level: Level,
    /// `tool`, `resource`, `prompt`, `link`, or one of the application's own.
    pub category: String,
    /// What was done, such as `tool.find_books`.
    pub action: String,
    /// `success`, `error`, `denied`, `cancelled`, or one of the application's own.
    pub outcome: String,
    /// The name that the client program gave.
    pub client: Option<String>,
    /// The version that the client program gave.
    pub client_version: Option<String>,
    /// The id of the authenticated caller.
    pub caller: Option<String>,
    /// The name of the authenticated caller.
    pub caller_name: Option<String>,
    /// What it was done to: the runtime puts the item's name or URI template here.
    pub subject: Option<String>,
    /// An error's code, a deprecation notice, or the application's own words.
    pub details: Option<String>,
    /// The deprecated surface that was used, such as `tool search` or `tool find_books input.year`.
    pub deprecated: Option<String>,
}

/// How much an entry matters, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// An ordinary use, whether or not it succeeded.
    Debug,
    /// A use of something whose deprecation is newly announced.
    Info,
    /// A use of something soon to be removed or already gone, a denial, or a timeout.
    Warn,
    /// A fault in the server.
    Error,
}

/// A place that keeps activity entries.
pub trait ActivitySink: Send + Sync + 'static {
    /// Keeps an entry. It is called on the path of the call, so slow work belongs on another thread.
    fn record(&self, activity: &Activity);

    /// The least level that it keeps. It is asked once, when the server is built.
    fn least_level(&self) -> Level {
        Level::Debug
    }

    /// Returns once every entry so far is safely stored. It is called before a clean exit.
    fn flush(&self) {}
}

impl Activity {
    /// A success at [`Level::Info`], now.
    pub fn new(category: impl Into<String>, action: impl Into<String>) -> Self {
        Self {
            time: SystemTime::now(),
            level: Level::Info,
            category: category.into(),
            action: action.into(),
            outcome: "success".to_owned(),
            client: None,
            client_version: None,
            caller: None,
            caller_name: None,
            subject: None,
            details: None,
            deprecated: None,
        }
    }

    /// Sets the level.
    #[must_use]
    pub fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Sets the outcome.
    #[must_use]
    pub fn outcome(self, outcome: impl Into<String>) -> Self {
        Self { outcome: outcome.into(), ..self }
    }

    /// Sets the subject.
    #[must_use]
    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Sets the details.
    #[must_use]
    pub fn details(self, details: impl Into<String>) -> Self {
        Self { details: Some(details.into()), ..self }
    }

    /// Sets the caller.
    #[must_use]
    pub fn by(self, caller: &Caller) -> Self {
        Self { caller: Some(caller.id().to_owned()), caller_name: caller.name().map(str::to_owned), ..self }
    }
}

/// The sinks of one server, each with its least level, and `tracing`.
#[derive(Default)]
pub(crate) struct Log(Vec<(Level, Box<dyn ActivitySink>)>);

impl Log {
    pub(crate) fn add(&mut self, sink: impl ActivitySink) {
        self.0.push((sink.least_level(), Box::new(sink)));
    }

    /// Whether anyone would see an entry for an ordinary use, which is otherwise not even built.
    pub(crate) fn keeps_ordinary_uses(&self) -> bool {
        self.0.iter().any(|(least, _)| *least == Level::Debug)
            || tracing::enabled!(target: TARGET, tracing::Level::DEBUG)
    }

    pub(crate) fn record(&self, activity: &Activity) {
        trace(activity);
        for (least, sink) in &self.0 {
            if activity.level >= *least {
                sink.record(activity);
            }
        }
    }

    pub(crate) fn flush(&self) {
        for (_, sink) in &self.0 {
            sink.flush();
        }
    }
}

/// Every text goes in a field, which a subscriber quotes, so that a client's line break cannot forge an entry.
fn trace(activity: &Activity) {
    macro_rules! event {
        ($level:ident) => {
            tracing::event!(
                target: TARGET,
                tracing::Level::$level,
                action = activity.action,
                outcome = activity.outcome,
                client = activity.client,
                caller = activity.caller,
                subject = activity.subject.as_deref().filter(|subject| !activity.action.ends_with(subject)),
                details = activity.details,
            )
        };
    }
    match activity.level {
        Level::Debug => event!(DEBUG),
        Level::Info => event!(INFO),
        Level::Warn => event!(WARN),
        Level::Error => event!(ERROR),
    }
}
