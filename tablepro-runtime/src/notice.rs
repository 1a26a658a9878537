//! The sentences that tell a caller that something is going, or has gone, and what to use instead.

use serde::{Deserialize, Serialize};
use tablepro_contract::lifecycle::{Stage, Standing};
use tablepro_contract::{Life, Version};

/// The `_meta` key of deprecation notices.
pub(crate) const NOTICES_KEY: &str = "dev.tablepro/deprecations";
const DEPRECATED: &str = "Deprecated:";

/// Says that an item, or a part of one, is deprecated or is going to break.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Notice {
    /// The part, such as `input.limit`; empty for the item itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// How far it has come.
    pub stage: Stage,
    /// All of it, for a person or a model to read.
    pub text: String,
    /// What to use instead: the end of the chain of replacements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    /// The version that announced it, or will.
    pub since: Version,
    /// The first version in which it can go or change.
    pub earliest_removal: Version,
}

/// Says that an item, or a part of one, has been removed.
#[derive(Clone, Debug)]
pub(crate) struct Tombstone {
    /// The wire name that no longer works.
    pub name: String,
    pub message: String,
    pub replacement: Option<String>,
    pub removed: Version,
}

impl Notice {
    /// The notice that `life` earns. `subject` is what has it, such as "tool `search`".
    pub(crate) fn of(life: &Life, subject: &str, path: &str, standing: &Standing) -> Option<Self> {
        let deprecation = life.deprecated.map(|announcement| {
            let schedule = standing.schedule(announcement.released);
            let (since, goes) = (schedule.announced.minor(), schedule.breaks.minor());
            let advice = advice(life.replacement, announcement.note);
            (
                schedule,
                format!("{DEPRECATED} {subject} is deprecated since {since} and may be removed in {goes}.{advice}"),
            )
        });
        let declared = life.will_break.map(|announcement| {
            let schedule = standing.schedule(announcement.released);
            let (since, changes, advice) =
                (schedule.announced.minor(), schedule.breaks.minor(), advice(None, announcement.note));
            (schedule, format!("Will break: as announced in {since}, {subject} may change in {changes}.{advice}"))
        });
        let (schedules, texts): (Vec<_>, Vec<_>) = deprecation.into_iter().chain(declared).unzip();
        let first = schedules.into_iter().min_by_key(|schedule| schedule.announced)?;
        Some(Self {
            path: path.to_owned(),
            stage: first.stage,
            text: texts.join(" "),
            replacement: life.replacement.map(str::to_owned),
            since: first.announced,
            earliest_removal: first.breaks,
        })
    }

    /// Whether its subject may go, and not only change.
    pub(crate) fn is_deprecation(&self) -> bool {
        self.text.starts_with(DEPRECATED)
    }
}

impl Tombstone {
    pub(crate) fn new(record: &tablepro_contract::Tombstone, replacement: Option<&str>) -> Self {
        let noun = if record.path.is_empty() { record.kind.noun() } else { "" };
        let (removed, advice) = (record.removed.minor(), advice(replacement, &record.note));
        Self {
            name: record.name.clone(),
            message: format!("{noun} `{}` was removed in {removed}.{advice}", record.name).trim_start().to_owned(),
            replacement: replacement.map(str::to_owned),
            removed: record.removed,
        }
    }
}

/// Several notices as one text.
pub(crate) fn sentences(notices: &[&Notice]) -> String {
    notices.iter().map(|notice| notice.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The sentences that follow the first, each with a space before it.
fn advice(replacement: Option<&str>, note: &str) -> String {
    let mut advice = replacement.map(|name| format!(" Use `{name}` instead.")).unwrap_or_default();
    if !note.is_empty() {
        advice += &format!(" Note: {note}{}", if note.ends_with(['.', '!', '?']) { "" } else { "." });
    }
    advice
}
