//! The verdicts on a statement.

/// What a statement may do, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Known to change nothing.
    Read,
    /// Changes something, or is not known to be a read.
    Write,
    /// Leaves something in its session for later statements: a transaction, a setting or a temporary table.
    Session,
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
    /// Changes a setting of the server, or one that the guards rely on, such as the read-only state.
    #[error(
        "This setting cannot be changed here: it is the whole server's, or it governs the read-only state, commits, \
         limits or how SQL is read. To work elsewhere, pass `database` or `schema`."
    )]
    Settings,
    /// Prepares work that a later statement would carry out unseen, or takes a lock for it.
    #[error("Locks, cursors, prepared statements and two-phase commits cannot span calls. Send the statement itself.")]
    SpansCalls,
    /// Written so that its effect cannot be told.
    #[error("Cannot tell what this statement does, because it has {0}. Write it plainly.")]
    Unclear(&'static str),
}
