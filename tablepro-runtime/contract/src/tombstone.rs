//! The record of a removal, which the lock keeps and a server answers from.

use serde::{Deserialize, Serialize};

use crate::{Kind, Version};

/// What is remembered of a removed item or part, so that its callers can be told where to go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tombstone {
    /// The kind of the item.
    pub kind: Kind,
    /// The item that was removed, or that lost a part.
    pub item: String,
    /// The path of the part, such as `input.limit`; empty for the item itself.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The wire name that no longer works.
    pub name: String,
    /// When it arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Version>,
    /// When it was deprecated; `None` if a waiver let it skip that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<Version>,
    /// When it went.
    pub removed: Version,
    /// The wire name of what replaces it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    /// The author's words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}
