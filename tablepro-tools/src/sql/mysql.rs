//! What a MySQL session needs to know about a statement, beyond its class.

use super::Dialect;
use super::lexer::{Token, tokenize};

/// Whether the server would end a `"…"` of this statement elsewhere under `ANSI_QUOTES`.
pub(crate) fn has_backslash_in_double_quotes(sql: &str) -> bool {
    tokens(sql).iter().any(|token| sql[token.span.clone()].starts_with('"') && token.text.contains('\\'))
}

pub(crate) fn has_returning(sql: &str) -> bool {
    tokens(sql).iter().any(|token| token.is("returning"))
}

pub(crate) fn is_explain(sql: &str) -> bool {
    tokens(sql).first().is_some_and(|first| first.is_any(&["explain", "describe", "desc", "analyze"]))
}

/// Text that the lexer refuses never gets as far as a session.
fn tokens(sql: &str) -> Vec<Token<'_>> {
    tokenize(sql, Dialect::MySql).unwrap_or_default()
}
