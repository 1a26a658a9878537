//! What a session needs to know about a statement, beyond its class.

use super::Dialect;
use super::lexer::{Token, tokenize};

pub(crate) fn starts_with(sql: &str, dialect: Dialect, keywords: &[&str]) -> bool {
    tokens(sql, dialect).first().is_some_and(|first| first.is_any(keywords))
}

pub(crate) fn has_word(sql: &str, dialect: Dialect, word: &str) -> bool {
    tokens(sql, dialect).iter().any(|token| token.is(word))
}

/// Whether MySQL would end a `"…"` of this statement elsewhere under `ANSI_QUOTES`.
pub(crate) fn has_backslash_in_double_quotes(sql: &str) -> bool {
    tokens(sql, Dialect::MySql)
        .iter()
        .any(|token| sql[token.span.clone()].starts_with('"') && token.text.contains('\\'))
}

/// Text that the lexer refuses never gets as far as a session.
fn tokens(sql: &str, dialect: Dialect) -> Vec<Token<'_>> {
    tokenize(sql, dialect).unwrap_or_default()
}
