//! One checked statement: the only form in which a caller's SQL reaches an engine.

use super::classify::Classifier;
use super::lexer::{Token, tokenize};
use super::session::{Change, change, makes_temporary};
use super::{Class, Dialect, Refusal};

/// The longest statement accepted, in UTF-16 units.
const MAX_LENGTH: usize = 102_400;

/// A single statement and its class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    text: String,
    class: Class,
    change: Option<Change>,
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
        // The classifier has asked this already, and only a higher class hides its answer.
        let needs_session = class == Class::Session || (class > Class::Session && makes_temporary(tokens, dialect));
        let change = needs_session.then(|| change(sql, tokens, dialect));
        Ok(Self { text: sql[start..end].to_owned(), class, change, first_word })
    }

    /// The statement as it was written, without the semicolons around it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it may do.
    pub fn class(&self) -> Class {
        self.class
    }

    /// What it does to its session, if it needs one. A destructive statement may.
    pub(crate) fn change(&self) -> Option<&Change> {
        self.change.as_ref()
    }

    /// Its first word, if it counts as a write only because that word is no usual keyword: most likely a typo.
    pub(crate) fn unknown_keyword(&self) -> Option<&str> {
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
