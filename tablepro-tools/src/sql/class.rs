//! The verdicts on a statement.

/// What a statement may do, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Known to change nothing.
    Read,
    /// Changes something, or is not known to be a read.
    Write,
    /// Drops or empties something, or runs SQL that cannot be read beforehand.
    Destructive,
}

/// Why a statement runs for nobody.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Only blanks and comments.
    #[error("Query is empty")]
    Empty,
    /// Longer than the limit.
    #[error("Query exceeds 100KB limit")]
    TooLong,
    /// More than one statement.
    #[error("Multi-statement queries are not supported. Send one statement at a time.")]
    Several,
    /// Reads or writes files, or loads code.
    #[error("Statements that reach files or programs are never run. To save rows to a file, use export_data.")]
    Files,
    /// Changes a setting, such as the read-only state.
    #[error(
        "Statements that change session or server settings are never run. To work elsewhere, pass `database` or \
         `schema`."
    )]
    Settings,
    /// Needs a session that outlives the call.
    #[error(
        "Each call is one statement in its own transaction and session, so BEGIN, COMMIT, locks, cursors, prepared \
         statements and temporary tables cannot span calls. Use one statement, with WITH for its steps."
    )]
    SpansCalls,
    /// Written so that its effect cannot be told.
    #[error("Cannot tell what this statement does, because it has {0}. Write it plainly.")]
    Unclear(&'static str),
}
