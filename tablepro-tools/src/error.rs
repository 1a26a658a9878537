//! Every way in which a tool can fail, in TablePro's words.
//!
//! Refusals keep TablePro's JSON-RPC codes, on which clients switch. An engine's error is a result instead, so that a
//! model sees it and can mend its query. A message is for a person; `wording` puts its code's name before it for a client.

use tablepro_runtime::prelude::*;

use crate::sql::Refusal;

/// The result of anything that a tool does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed call.
#[derive(Debug, thiserror::Error, ToolError)]
pub enum Error {
    /// The caller, the connection's settings or the kind of statement rule the call out.
    #[error("{0}")]
    #[contract(rpc_code = -32007)]
    Forbidden(String),
    /// An argument cannot be used.
    #[error("{0}")]
    #[contract(rpc_code = -32602)]
    InvalidParams(String),
    /// The tool needs a connection that is already open.
    #[error("Not connected: {0}")]
    #[contract(rpc_code = -32603)]
    NotConnected(String),
    /// The database could not be reached, or refused the login.
    #[error("{0}")]
    #[contract(rpc_code = -32603)]
    ConnectionFailed(String),
    /// The statement ran out of time and was stopped.
    #[error("Query timed out after {0} seconds")]
    #[contract(rpc_code = -32003)]
    Timeout(u64),
    /// The database refused the statement, or went away while running it.
    #[error("{0}")]
    QueryFailed(String),
    /// A file of this server's own could not be read or written.
    #[error("{0}")]
    #[contract(rpc_code = -32603)]
    Storage(String),
}

impl Error {
    pub(crate) fn forbidden(reason: impl Into<String>) -> Self {
        Self::Forbidden(reason.into())
    }

    pub(crate) fn invalid(reason: impl Into<String>) -> Self {
        Self::InvalidParams(reason.into())
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Empty | Refusal::TooLong | Refusal::Several => Self::invalid(refusal.to_string()),
            _ => Self::forbidden(refusal.to_string()),
        }
    }
}
