//! The one error type of a failed use, whether the function raised it or the runtime did.
//!
//! Whether it travels as an `isError` result or as a JSON-RPC error is decided in `protocol::results`.

use std::borrow::Cow;
use std::fmt::{self, Display};

use crate::ToolError;

/// Why a use failed: a stable code and a message for the caller.
///
/// A function's own [`ToolError`] becomes one, middleware makes its own, and the runtime raises those whose codes are
/// the constants here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallError {
    code: Cow<'static, str>,
    message: String,
    rpc_code: Option<i32>,
}

impl CallError {
    /// No tool has this name, and none ever had.
    pub const UNKNOWN_TOOL: &'static str = "UNKNOWN_TOOL";
    /// No resource has this URI.
    pub const UNKNOWN_RESOURCE: &'static str = "UNKNOWN_RESOURCE";
    /// No prompt has this name.
    pub const UNKNOWN_PROMPT: &'static str = "UNKNOWN_PROMPT";
    /// No URL action matches this link.
    pub const UNKNOWN_LINK: &'static str = "UNKNOWN_LINK";
    /// An earlier release had this name. The message says what replaces it.
    pub const REMOVED: &'static str = "REMOVED";
    /// The caller lacks the scope that the item asks for.
    pub const INSUFFICIENT_SCOPE: &'static str = "INSUFFICIENT_SCOPE";
    /// The arguments were refused, and the function did not run.
    pub const INVALID_ARGUMENTS: &'static str = "INVALID_ARGUMENTS";
    /// The server is at its limit of calls in flight, and the function did not run.
    pub const TOO_MANY_CALLS: &'static str = "TOO_MANY_CALLS";
    /// The function outlasted its timeout.
    pub const TIMED_OUT: &'static str = "TIMED_OUT";
    /// The client withdrew the call, or went away.
    pub const CANCELLED: &'static str = "CANCELLED";
    /// The function panicked, or its result could not be sent.
    pub const INTERNAL_ERROR: &'static str = "INTERNAL_ERROR";

    /// An error that reaches the model as an `isError` result.
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), rpc_code: None }
    }

    pub(crate) fn internal(reason: impl Display) -> Self {
        Self::new(Self::INTERNAL_ERROR, format!("Internal error: {reason}"))
    }

    /// Sends it as a JSON-RPC error with this code and exactly its message.
    #[must_use]
    pub fn with_rpc_code(self, rpc_code: i32) -> Self {
        Self { rpc_code: Some(rpc_code), ..self }
    }

    /// Rewords it.
    #[must_use]
    pub fn with_message(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }

    /// The stable code, such as `UNKNOWN_AUTHOR`.
    #[must_use]
    pub fn code(&self) -> &str {
        &self.code
    }

    /// What the caller is told.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The JSON-RPC code that was chosen for it, if one was.
    #[must_use]
    pub fn rpc_code(&self) -> Option<i32> {
        self.rpc_code
    }
}

impl<E: ToolError> From<E> for CallError {
    fn from(error: E) -> Self {
        Self { code: error.code().into(), message: error.to_string(), rpc_code: error.rpc_code() }
    }
}

impl Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A refusal is a list of faults that a model reads best with nothing before it.
        if self.code != Self::INVALID_ARGUMENTS {
            write!(formatter, "{}: ", self.code)?;
        }
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for CallError {}
