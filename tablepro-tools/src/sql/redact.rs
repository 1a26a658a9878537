//! Masks the passwords in SQL that is about to be stored or logged.

use std::borrow::Cow;

use super::Dialect;
use super::lexer::{Token, tokenize};

const MASK: &str = "'***'";

/// Returns `sql` with the password of a `CREATE USER`, a `SET PASSWORD`, a connection string and the like masked.
///
/// ```
/// use tablepro_tools::sql::{Dialect, without_passwords};
///
/// assert_eq!(without_passwords("ALTER ROLE ann PASSWORD 'x'", Dialect::Postgres), "ALTER ROLE ann PASSWORD '***'");
/// ```
pub fn without_passwords(sql: &str, dialect: Dialect) -> Cow<'_, str> {
    let Ok(tokens) = tokenize(sql, dialect) else {
        let lower = sql.to_ascii_lowercase();
        return if lower.contains("password") || lower.contains("identified") { MASK.into() } else { sql.into() };
    };
    let mut masked = String::new();
    let mut copied = 0;
    let mut after_keyword = false;
    for (at, token) in tokens.iter().enumerate() {
        if token.is_text() && (after_keyword || holds_credentials(token)) {
            masked.extend([&sql[copied..token.span.start], MASK]);
            copied = token.span.end;
        }
        let introduces = token.is_any(&["password", "identified", "master_password", "source_password"]);
        let follows =
            |next: &Token| next.is_text() || next.is_any(&["by", "with", "via", "for"]) || next.is_symbol("(");
        let assigns = tokens.get(at + 1).is_some_and(|next| follows(next) || next.is_symbol("="));
        after_keyword = !token.is_symbol(";") && (after_keyword || (introduces && assigns));
    }
    if copied == 0 { sql.into() } else { (masked + &sql[copied..]).into() }
}

/// Whether a string looks like `host=… password=…` or `scheme://user:password@host`.
fn holds_credentials(token: &Token) -> bool {
    let authority = token.text.split_once("://").and_then(|(_, rest)| rest.split_once('@'));
    token.text.to_ascii_lowercase().contains("password=") || authority.is_some_and(|(user, _)| user.contains(':'))
}
