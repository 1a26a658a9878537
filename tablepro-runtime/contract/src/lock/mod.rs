//! `tablepro.lock`: the contract as last released, and the ledger of what arrived, was deprecated and went.
//!
//! `format` is the file's layout, `read` and `write` convert it from and to graphs, and `layout` prints it.

mod format;
mod layout;
mod read;
mod write;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ItemBuf, Kind, Version};

/// The version of the file's layout.
const FORMAT: u64 = 1;

/// The contents of a lock file.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// Every recorded release, oldest first.
    pub releases: Vec<Version>,
    /// The items of the last release, by kind and name.
    pub items: Vec<Released>,
    /// Whatever has been removed.
    pub removed: Vec<Tombstone>,
    /// The waivers that the last release used.
    pub spent_waivers: Vec<String>,
}

/// An item as last released.
#[derive(Clone, Debug)]
pub struct Released {
    /// The item, with its dates.
    pub item: ItemBuf,
    /// The [`fingerprint`](crate::fingerprint) of a declaration that is known to keep this contract.
    pub fingerprint: Option<u64>,
}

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

/// Why a lock file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LockError {
    /// It is not UTF-8.
    Encoding,
    /// It holds a merge conflict, which starts on this line.
    Conflict(usize),
    /// A later tablepro wrote it, in this format.
    Newer(u64),
    /// It is not a lock, for this reason.
    Damaged(String),
}

impl Lock {
    /// Reads a lock file. An empty one means that nothing is released yet.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, LockError> {
        let text = str::from_utf8(bytes.as_ref()).map_err(|_| LockError::Encoding)?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().is_empty() {
            return Ok(Self::default());
        }
        match serde_json::from_str::<format::File>(text) {
            Ok(file) if file.format == FORMAT => read::lock(file).map_err(LockError::Damaged),
            Ok(file) => Err(unknown_format(file.format)),
            Err(error) => Err(diagnose(text, &error)),
        }
    }

    /// The text of the file.
    #[inline]
    pub fn render(&self) -> String {
        layout::print(&write::lock(self))
    }

    /// The last release.
    #[inline]
    pub fn released(&self) -> Option<Version> {
        self.releases.last().copied()
    }

    /// A released item.
    #[inline]
    pub fn find(&self, kind: Kind, name: &str) -> Option<&Released> {
        let found = self.items.binary_search_by_key(&(kind, kind.identity(name)), |released| released.item.head.key());
        found.ok().map(|index| &self.items[index])
    }
}

#[inline]
fn unknown_format(format: u64) -> LockError {
    if format > FORMAT { LockError::Newer(format) } else { LockError::Damaged(format!("there is no format {format}")) }
}

#[inline]
fn diagnose(text: &str, error: &serde_json::Error) -> LockError {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    if let Some(index) = text.lines().position(is_marker) {
        return LockError::Conflict(index + 1);
    }
    match serde_json::from_str(text) {
        Ok(Header { format }) if format != FORMAT => unknown_format(format),
        _ => LockError::Damaged(error.to_string()),
    }
}

impl fmt::Display for LockError {
    /// Continues a sentence that starts with the file's name.
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RESTORE: &str = "restore it from version control; only `contract release` should write it";
        match self {
            Self::Encoding => write!(formatter, "is not UTF-8 text\nhelp: save it as UTF-8, or {RESTORE}"),
            Self::Conflict(line) => write!(
                formatter,
                "has merge conflict markers at line {line}\nhelp: keep the whole file from the side with the later release"
            ),
            Self::Newer(format) => write!(
                formatter,
                "is in format {format}, from a newer tablepro; this one reads format {FORMAT}\nhelp: upgrade tablepro-runtime"
            ),
            Self::Damaged(reason) => write!(formatter, "is damaged: {reason}\nhelp: {RESTORE}"),
        }
    }
}

impl std::error::Error for LockError {}
