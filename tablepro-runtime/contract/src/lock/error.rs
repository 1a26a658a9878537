//! Why a lock file cannot be read, and what to do about it.

use std::fmt;

use serde::Deserialize;

use super::format::FORMAT;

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

#[inline]
pub(super) fn unknown_format(format: u64) -> LockError {
    if format > FORMAT { LockError::Newer(format) } else { LockError::Damaged(format!("there is no format {format}")) }
}

#[inline]
pub(super) fn diagnose(text: &str, error: &serde_json::Error) -> LockError {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    if let Some(index) = text.lines().position(is_marker) {
        return LockError::Conflict(index + 1);
    }
    match serde_json::from_str(text) {
        Ok(Header { format }) if !(1..=FORMAT).contains(&format) => unknown_format(format),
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
                "is in format {format}, from a newer tablepro; this one reads up to format {FORMAT}\nhelp: upgrade tablepro-runtime"
            ),
            Self::Damaged(reason) => write!(formatter, "is damaged: {reason}\nhelp: {RESTORE}"),
        }
    }
}

impl std::error::Error for LockError {}
