//! One checked statement: the only form in which a caller's SQL reaches an engine.

use super::Dialect;
use super::classify::Classifier;
use super::lexer::{Token, tokenize};

/// The longest statement accepted, in UTF-16 units.
const MAX_LENGTH: usize = 102_400;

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

/// A single statement and its class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    text: String,
    class: Class,
    first_word: String,
}

impl Statement {
    /// Checks that `sql` is one statement that may be run, and classifies it.
    ///
    /// ```
    /// use tablepro_tools::sql::{Class, Dialect, Statement};
    ///
    /// let statement = Statement::parse("SELECT 'drop table t' -- delete", Dialect::Sqlite).unwrap();
    /// assert_eq!(statement.class(), Class::Read);
    /// ```
    pub fn parse(sql: &str, dialect: Dialect) -> Result<Self, Refusal> {
        if sql.len() > MAX_LENGTH && sql.encode_utf16().nth(MAX_LENGTH).is_some() {
            return Err(Refusal::TooLong);
        }
        if sql.contains('\0') {
            return Err(Refusal::Unclear("a NUL character"));
        }
        let sql = sql.trim_start_matches('\u{feff}');
        let all = tokenize(sql, dialect)?;
        let first = all.iter().position(|token| !token.is_symbol(";")).ok_or(Refusal::Empty)?;
        let (tokens, after) = all[first..].split_at(statement_length(&all[first..]));
        if after.iter().any(|token| !token.is_symbol(";")) {
            return Err(Refusal::Several);
        }

        let conditions = tokens.iter().fold(0, |bits, token| bits | token.condition);
        let mut class = Class::Read;
        for skipped in 0..=conditions {
            let reading: Vec<_> = tokens.iter().filter(|token| token.condition & skipped == 0).cloned().collect();
            class = class.max(Classifier::new(dialect).classify(&reading)?);
        }
        let first_word = tokens[0].text.chars().take(40).collect();
        let start = all[..first].last().map_or(0, |semicolon| semicolon.span.end);
        let end = after.first().map_or(sql.len(), |semicolon| semicolon.span.start);
        Ok(Self { text: sql[start..end].to_owned(), class, first_word })
    }

    /// The statement as it was written, without the semicolons around it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it may do.
    pub fn class(&self) -> Class {
        self.class
    }

    /// Its first word, if it counts as a write only because that word is no usual keyword: most likely a typo.
    pub fn unknown_keyword(&self) -> Option<&str> {
        const USUAL: &str = "( select with values table show explain describe desc analyze pragma insert update delete \
                             replace merge create alter rename grant revoke call execute do set vacuum comment refresh";
        let is_usual = USUAL.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(&self.first_word));
        (self.class == Class::Write && !is_usual).then_some(&self.first_word)
    }
}

/// Counts the tokens before the semicolon that ends the statement. The body of a routine has semicolons of its own.
///
/// A column called `begin` can mislead this count, so each engine also refuses a second statement.
fn statement_length(tokens: &[Token]) -> usize {
    let mut in_routine = false;
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        if token.is_symbol(";") && depth <= 0 {
            return at;
        } else if !in_routine {
            in_routine = tokens[0].is("create") && token.is_any(&["trigger", "procedure", "function", "event"]);
        } else if token.is_any(&["begin", "case"]) && !tokens[at - 1].is("end") {
            depth += 1;
        } else if token.is("end") {
            let ends_loop =
                tokens.get(at + 1).is_some_and(|next| next.is_any(&["if", "loop", "while", "repeat", "for"]));
            depth -= i32::from(!ends_loop);
        }
    }
    tokens.len()
}
