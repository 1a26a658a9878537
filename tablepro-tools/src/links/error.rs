//! Every way in which a link can fail, in TablePro's words.

use tablepro_runtime::prelude::*;

use crate::error::Error;
use crate::id::Id;

#[derive(Debug, thiserror::Error, ToolError)]
pub(super) enum LinkError {
    /// The link does not start with `tablepro://`.
    #[error("Unknown URL scheme: {0}")]
    UnknownScheme(String),
    /// What follows `tablepro://` is not `connect`, `import` or `integrations`.
    #[error("Unknown deep link host: {0}")]
    UnknownHost(String),
    /// The path has none of the documented forms.
    #[error("Malformed deep link path: {0}")]
    MalformedPath(String),
    /// A required parameter is absent or blank.
    #[error("Missing required parameter: {0}")]
    MissingParameter(&'static str),
    /// A parameter's value cannot be used.
    #[error("Invalid parameter: {0} {1}")]
    InvalidParameter(&'static str, String),
    /// The connection is not named by a UUID.
    #[error("Invalid UUID: {0}")]
    InvalidUuid(String),
    /// The SQL is over 51,200 UTF-16 units.
    #[error("SQL is too long: {0} characters (limit 51200)")]
    SqlTooLong(usize),
    /// The type is not SQLite, PostgreSQL, MySQL or MariaDB.
    #[error("Unsupported database type: {0}")]
    UnsupportedDatabaseType(String),
    /// No connection has that id.
    #[error("Connection not found: {0}")]
    UnknownConnection(Id),
    /// The connection is blocked, or a person said no, or there was no one to ask.
    #[error("{0}")]
    Forbidden(String),
    /// Fifty pairing codes are already waiting to be exchanged.
    #[error("Too many pairings are pending; finish one, or try again in five minutes")]
    TooManyPairings,
    /// The database, the server or one of its files failed.
    #[error("{0}")]
    Failed(String),
}

impl From<Error> for LinkError {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<std::io::Error> for LinkError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A required parameter that is blank counts as missing.
pub(super) fn require(parameter: &'static str, value: &str) -> Result<(), LinkError> {
    if value.trim().is_empty() { Err(LinkError::MissingParameter(parameter)) } else { Ok(()) }
}
