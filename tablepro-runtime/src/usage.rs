//! What one use leaves in the activity log: one entry for the use, and one for each deprecated surface it touched.

use tablepro_contract::Kind;

use crate::{Activity, CallError, Context, Level, Notice, Stage};

pub(crate) fn record<'n>(
    context: &Context,
    kind: Kind,
    name: &str,
    error: Option<&CallError>,
    notices: impl IntoIterator<Item = &'n Notice>,
) {
    let (level, outcome) = match error.map(CallError::code) {
        None => (Level::Debug, "success"),
        Some(CallError::CANCELLED) => (Level::Debug, "cancelled"),
        Some(CallError::INSUFFICIENT_SCOPE) => (Level::Warn, "denied"),
        Some(CallError::REMOVED | CallError::TIMED_OUT | CallError::TOO_MANY_CALLS) => (Level::Warn, "error"),
        Some(CallError::INTERNAL_ERROR) => (Level::Error, "error"),
        Some(_) => (Level::Debug, "error"),
    };
    let entry = || {
        let (category, verb) = match kind {
            Kind::Tool => ("tool", name),
            Kind::Prompt => ("prompt", name),
            Kind::Resource => ("resource", "read"),
            Kind::UrlAction => ("link", "open"),
        };
        Activity::new(category, format!("{category}.{verb}")).subject(name).outcome(outcome)
    };

    if level > Level::Debug || context.service().settings().log.keeps_ordinary_uses() {
        let mut activity = entry().level(level);
        // The messages of other errors may quote the arguments.
        activity.details =
            error.map(|error| if level > Level::Debug { error.to_string() } else { error.code().to_owned() });
        context.record(activity);
    }
    for notice in notices {
        let level = if notice.stage == Stage::Announce { Level::Info } else { Level::Warn };
        let mut activity = entry().level(level).details(&notice.text);
        activity.deprecated = Some(surface(kind, name, notice));
        context.record(activity);
    }
}

/// The log's name for what a notice is about.
pub(crate) fn surface(kind: Kind, name: &str, notice: &Notice) -> String {
    format!("{} {name} {}", kind.noun(), notice.path).trim_end().to_owned()
}
