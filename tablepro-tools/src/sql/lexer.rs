//! Splits SQL into tokens at the places where the engine would.
//!
//! A word inside a string, a comment or a quoted name never comes out as a word. Malformed text (an open quote, say)
//! runs to the end and is left for the engine to report. What the tokens mean is the job of `classify`.

use std::ops::Range;

use super::{Dialect, Refusal};

/// MySQL runs `/*!50700 … */` or skips it by its own version, so each such condition doubles the readings to judge.
const MAX_CONDITIONS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a bare name.
    Word,
    /// A quoted name.
    Name,
    /// A string in which a doubled quote is the only escape.
    Text,
    /// A string in which backslashes escape.
    EscapedText,
    /// A dollar-quoted string, which has no escapes.
    RawText,
    /// A number or one character of punctuation.
    Other,
}

#[derive(Debug, Clone)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// The token without its quotes.
    pub text: &'a str,
    /// Where it stands in the source, quotes included.
    pub span: Range<usize>,
    /// The bit of the versioned comment that holds it, or 0.
    pub condition: u8,
}

impl Token<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        self.kind == Kind::Word && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }

    pub fn is_symbol(&self, symbol: &str) -> bool {
        self.kind == Kind::Other && self.text == symbol
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::EscapedText | Kind::RawText)
    }

    /// The value of a string, unless reading it takes the engine's table of escapes.
    pub fn plain_text(&self) -> Option<String> {
        match self.kind {
            Kind::RawText => Some(self.text.to_owned()),
            Kind::Text | Kind::EscapedText if !self.text.contains('\\') => Some(self.text.replace("''", "'")),
            _ => None,
        }
    }
}

pub(super) fn tokenize(sql: &str, dialect: Dialect) -> Result<Vec<Token<'_>>, Refusal> {
    let mut lexer = Lexer { sql, dialect, at: 0, tokens: Vec::new(), conditions: Vec::new(), comment: None };
    while lexer.at < sql.len() {
        lexer.step()?;
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    sql: &'a str,
    dialect: Dialect,
    at: usize,
    tokens: Vec<Token<'a>>,
    conditions: Vec<&'a str>,
    /// Inside an executable comment: where its `*/` stands, and its condition bit.
    comment: Option<(usize, u8)>,
}

impl<'a> Lexer<'a> {
    fn step(&mut self) -> Result<(), Refusal> {
        use Dialect::{MySql, Postgres, Sqlite};
        match self.comment {
            Some((end, _)) if self.at == end => {
                (self.at, self.comment) = (end + 2, None);
                return Ok(());
            }
            _ => {}
        }
        match (self.dialect, &self.sql.as_bytes()[self.at..]) {
            (_, [byte, ..]) if byte.is_ascii_whitespace() || *byte == 0x0b => self.at += 1,
            (MySql, [b'-', b'-', next, ..]) if *next > b' ' && *next != 0x7f => self.push(Kind::Other, 1, 0, 0),
            (_, [b'-', b'-', ..]) | (MySql, [b'#', ..]) => self.skip_line(),
            (MySql, [b'/', b'*', b'!', ..]) => self.enter_executable_comment(3)?,
            (MySql, [b'/', b'*', b'M', b'!', ..]) => self.enter_executable_comment(4)?,
            (_, [b'/', b'*', ..]) => self.skip_block(),
            (MySql, [b'\'' | b'"', ..]) => self.quoted(Kind::EscapedText, 1),
            (Postgres, [b'e' | b'E', b'\'', ..]) => self.quoted(Kind::EscapedText, 2),
            // A string that continues an `E'…'` on the next line keeps its escapes.
            (Postgres, [b'\'', ..]) if self.tokens.last().is_some_and(|last| last.kind == Kind::EscapedText) => {
                self.quoted(Kind::EscapedText, 1);
            }
            (Postgres, [b'u' | b'U', b'&', b'"', ..]) => return Err(Refusal::Unclear("a name written as U&\"…\"")),
            (Postgres, [b'$', ..]) => self.dollar_quoted(),
            (_, [b'\'', ..]) => self.quoted(Kind::Text, 1),
            (_, [b'"', ..]) | (Sqlite | MySql, [b'`', ..]) => self.quoted(Kind::Name, 1),
            (Sqlite, [b'[', ..]) => self.delimited(Kind::Name, 1, "]"),
            (_, [b'0'..=b'9', ..]) => self.push(Kind::Other, self.number_length(), 0, 0),
            (_, [byte, ..]) if is_word_byte(*byte) => self.push(Kind::Word, self.run(0, is_word_byte), 0, 0),
            _ => self.push(Kind::Other, 1, 0, 0),
        }
        match self.comment {
            Some((end, _)) if self.at > end => Err(Refusal::Unclear("a quote or comment left open inside /*! … */")),
            _ => Ok(()),
        }
    }

    fn rest(&self) -> &'a str {
        &self.sql[self.at..]
    }

    /// The offset of the first byte from `from` on that does not belong.
    fn run(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        from + self.rest().as_bytes()[from..].iter().take_while(|byte| belongs(**byte)).count()
    }

    fn push(&mut self, kind: Kind, length: usize, opening: usize, closing: usize) {
        let span = self.at..self.at + length;
        let text = &self.sql[span.start + opening..span.end - closing];
        self.at = span.end;
        self.tokens.push(Token { kind, text, span, condition: self.comment.map_or(0, |(_, bit)| bit) });
    }

    fn skip_line(&mut self) {
        self.at += self.run(0, |byte| byte != b'\n' && (byte != b'\r' || self.dialect != Dialect::Postgres));
    }

    fn skip_block(&mut self) {
        let bytes = self.sql.as_bytes();
        let mut depth = 1;
        self.at += 2;
        while depth > 0 && self.at < bytes.len() {
            match &bytes[self.at..] {
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [b'/', b'*', ..] if self.dialect == Dialect::Postgres => (depth, self.at) = (depth + 1, self.at + 2),
                _ => self.at += 1,
            }
        }
    }

    fn enter_executable_comment(&mut self, opening: usize) -> Result<(), Refusal> {
        let digits = self.run(opening, |byte| byte.is_ascii_digit()) - opening;
        let (marker, rest) = self.rest().split_at(opening + if digits < 5 { 0 } else { digits.min(6) });
        let body = rest.split_once("*/").map(|(body, _)| body);
        // Otherwise a server that skips the comment and one that runs it could disagree on where it ends.
        let Some(body) = body.filter(|body| !body.contains("/*") && !body.contains(';') && !body.ends_with('/')) else {
            return Err(Refusal::Unclear("a /*! … */ comment that is open, or holds a comment or a semicolon"));
        };
        let mut bit = 0;
        if marker != "/*!" {
            if !self.conditions.contains(&marker) {
                self.conditions.push(marker);
            }
            let index = self.conditions.iter().take(MAX_CONDITIONS).position(|known| *known == marker);
            bit = 1 << index.ok_or(Refusal::Unclear("comments for more than four server versions"))?;
        }
        self.at += marker.len();
        self.comment = Some((self.at + body.len(), bit));
        Ok(())
    }

    fn quoted(&mut self, kind: Kind, opening: usize) {
        let bytes = self.rest().as_bytes();
        let quote = bytes[opening - 1];
        let mut at = opening;
        while at < bytes.len() {
            match bytes[at] {
                b'\\' if kind == Kind::EscapedText => at += 2,
                byte if byte == quote && bytes.get(at + 1) == Some(&quote) => at += 2,
                byte if byte == quote => return self.push(kind, at + 1, opening, 1),
                _ => at += 1,
            }
        }
        self.push(kind, bytes.len(), opening, 0);
    }

    fn delimited(&mut self, kind: Kind, opening: usize, closing: &str) {
        match self.rest()[opening..].find(closing) {
            Some(length) => self.push(kind, opening + length + closing.len(), opening, closing.len()),
            None => self.push(kind, self.rest().len(), opening, 0),
        }
    }

    fn dollar_quoted(&mut self) {
        let rest = self.rest();
        let end = self.run(1, |byte| is_word_byte(byte) && byte != b'$');
        if rest[end..].starts_with('$') && !rest.as_bytes()[1].is_ascii_digit() {
            self.delimited(Kind::RawText, end + 1, &rest[..=end]);
        } else {
            self.push(Kind::Other, 1, 0, 0);
        }
    }

    fn number_length(&self) -> usize {
        let mantissa = self.run(0, |byte| byte.is_ascii_digit() || byte == b'.');
        match self.rest().as_bytes()[mantissa..] {
            [b'e' | b'E', b'0'..=b'9', ..] => self.run(mantissa + 1, |byte| byte.is_ascii_digit()),
            _ => mantissa,
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Splits off the inside of the parentheses that `tokens` opens with, and what follows them.
pub(super) fn group<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is_symbol("(")) - i32::from(token.is_symbol(")"));
        if depth == 0 {
            return (&tokens[1..at], &tokens[at + 1..]);
        }
    }
    (&tokens[1..], &[])
}
