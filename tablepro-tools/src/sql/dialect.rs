//! The three SQL dialects, and how each quotes a name or a value.

use std::fmt::Write;

/// A family of SQL syntax.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// SQLite.
    Sqlite,
    /// PostgreSQL, with `standard_conforming_strings` on.
    Postgres,
    /// MySQL and MariaDB, with backslash escapes on.
    MySql,
}

impl Dialect {
    /// Quotes an identifier, whatever it holds.
    pub fn name(self, name: &str) -> String {
        match self {
            Self::MySql => format!("`{}`", name.replace('`', "``")),
            Self::Sqlite | Self::Postgres => format!("\"{}\"", name.replace('"', "\"\"")),
        }
    }

    /// Writes text as a literal.
    pub fn text(self, text: &str) -> String {
        let mut literal = String::new();
        self.write_text(text, &mut literal);
        literal
    }

    /// Appends text as a literal.
    pub(crate) fn write_text(self, text: &str, out: &mut String) {
        if !text.bytes().any(|byte| matches!(byte, b'\'' | b'\\' | 0)) {
            return out.extend(["'", text, "'"]);
        }
        let doubled = text.replace('\'', "''");
        let _ = match self {
            Self::MySql => write!(out, "'{}'", doubled.replace('\\', r"\\").replace('\0', r"\0")),
            // SQLite stops reading a statement at a NUL, and refuses a chain of a thousand `||`.
            Self::Sqlite if text.contains('\0') => {
                let escaped = doubled.replace('\\', r"\b").replace('\0', r"\0");
                write!(out, r"replace(replace('{escaped}', '\0', char(0)), '\b', '\')")
            }
            Self::Sqlite | Self::Postgres => write!(out, "'{doubled}'"),
        };
    }

    /// Writes bytes as a literal.
    pub(crate) fn bytes(self, bytes: &[u8]) -> String {
        let mut literal = String::from(if self == Self::Postgres { "'\\x" } else { "X'" });
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        literal.extend(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
        literal + "'"
    }
}
