//! Masks the passwords in SQL that is about to be stored or logged.

use std::borrow::Cow;
use std::ops::Range;

use super::Dialect;
use super::lexer::{Kind, Token, tokenize};

const MASK: &str = "'***'";
/// How deep strings are searched for statements, such as the body of a `DO`.
const MAX_NESTING: usize = 4;

const INTRODUCERS: &[&str] = &["password", "identified", "master_password", "source_password"];
/// The keywords that end the expression or the clause of a password.
const ENDS: &[&str] = &[
    "where",
    "and",
    "from",
    "on",
    "group",
    "order",
    "having",
    "limit",
    "union",
    "returning",
    "valid",
    "require",
    "comment",
    "attribute",
    "account",
];

/// Returns `sql` with the password of a `CREATE USER`, a `SET PASSWORD`, a connection string and the like masked.
///
/// ```
/// use tablepro_tools::sql::{Dialect, without_passwords};
///
/// assert_eq!(without_passwords("ALTER ROLE ann PASSWORD 'x'", Dialect::Postgres), "ALTER ROLE ann PASSWORD '***'");
/// ```
pub fn without_passwords(sql: &str, dialect: Dialect) -> Cow<'_, str> {
    masked(sql, dialect, 0)
}

fn masked(sql: &str, dialect: Dialect, nesting: usize) -> Cow<'_, str> {
    let Some(tokens) = tokenize(sql, dialect).ok().filter(|_| nesting < MAX_NESTING) else {
        let lower = sql.to_ascii_lowercase();
        return if INTRODUCERS.iter().any(|word| lower.contains(word)) { MASK.into() } else { sql.into() };
    };
    let (mut result, mut copied, mut secret) = (String::new(), 0, 0..0);
    for (at, token) in tokens.iter().enumerate() {
        if at >= secret.end && token.is_any(INTRODUCERS) {
            secret = password_after(&tokens, at);
        } else if token.is_text()
            && let Some(replacement) =
                if secret.contains(&at) { Some(MASK.into()) } else { masked_string(sql, token, dialect, nesting) }
        {
            result.extend([&sql[copied..token.span.start], &replacement]);
            copied = token.span.end;
        }
    }
    if copied == 0 { sql.into() } else { (result + &sql[copied..]).into() }
}

/// The tokens that give the password which the keyword at `keyword` introduces, if it introduces one.
fn password_after(tokens: &[Token], keyword: usize) -> Range<usize> {
    let mut start = keyword + 1;
    match tokens.get(start) {
        // `SET PASSWORD FOR 'ann'@'%' = …`
        Some(next) if next.is("for") => start += tokens[start..].iter().take_while(|it| !it.is_symbol("=")).count(),
        Some(next) if next.is_text() || next.is_any(&["by", "with", "via"]) => {}
        Some(next) if next.is_symbol("(") || next.is_symbol("=") => {}
        _ => return 0..0,
    }
    let mut depth = 0;
    let continues = |token: &&Token| {
        depth +=
            i32::from(token.is_symbol("(") || token.is("case")) - i32::from(token.is_symbol(")") || token.is("end"));
        depth > 0 || (depth == 0 && !token.is_symbol(",") && !token.is_symbol(";") && !token.is_any(ENDS))
    };
    start..start + tokens[start..].iter().take_while(continues).count()
}

/// A string with the passwords inside it masked, if it has any.
fn masked_string(sql: &str, token: &Token, dialect: Dialect, nesting: usize) -> Option<String> {
    let mut text = match token.kind {
        Kind::RawText => token.text.to_owned(),
        _ => token.text.replace("\\'", "'").replace("''", "'"),
    };
    let original = text.clone();
    text = masked(&text, dialect, nesting + 1).into_owned();
    for find in [password_in_url, password_in_options] {
        if let Some(password) = find(&text) {
            text.replace_range(password, "***");
        }
    }
    (text != original).then(|| match token.kind {
        Kind::RawText => sql[token.span.clone()].replacen(token.text, &text, 1),
        _ => format!("'{}'", text.replace('\'', "''")),
    })
}

/// In `scheme://user:password@host`, from the first login to the last `@`, since a password may hold anything.
fn password_in_url(text: &str) -> Option<Range<usize>> {
    let end = text.rfind('@')?;
    text[..end].match_indices("://").find_map(|(at, _)| {
        let (user, rest) = text[at + 3..end].split_once(':').filter(|(user, _)| !user.contains(['/', ' ']))?;
        let is_web = text[..at].ends_with("http") || text[..at].ends_with("https");
        let is_port = is_web && rest.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        (!is_port).then_some(at + 3 + user.len() + 1..end)
    })
}

/// In `host=… password=…`, to the end, since each driver ends a value in its own way.
fn password_in_options(text: &str) -> Option<Range<usize>> {
    let start = text.to_ascii_lowercase().find("password=")? + "password=".len();
    (!matches!(&text[start..], "" | "%")).then_some(start..text.len())
}
