//! A position in JSON text that can look ahead and step back, which a serde_json deserializer cannot.
//!
//! It owns punctuation, plain strings, numbers and the nesting limit. serde_json decodes strings that hold escapes.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::scalar::{Number, Scalar};

/// Why the text cannot be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Broken {
    Syntax,
    TooDeep,
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    depth_left: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, max_depth: usize) -> Self {
        Self { text, at: 0, depth_left: max_depth }
    }

    /// A cursor on `text`, which stands for the next value here and so shares its allowance of nesting.
    pub fn enter<'b>(&self, text: &'b str) -> Cursor<'b> {
        Cursor::new(text, self.depth_left)
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// The text from `start` up to here.
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// The first byte of the next token; 0 at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            let byte = self.byte();
            if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\r' | b'\t') {
                return byte;
            }
            self.at += 1;
        }
    }

    /// Steps over the bracket that [`Self::peek`] has just shown.
    #[inline]
    pub fn open(&mut self) -> Result<(), Broken> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Broken::TooDeep)?;
        self.at += 1;
        Ok(())
    }

    /// Steps to the next element of an array, or past its end.
    #[inline]
    pub fn next_element(&mut self, first: bool) -> Result<bool, Broken> {
        self.advance(first, b']')
    }

    /// Steps to the value of an object's next member, or past its end.
    #[inline]
    pub fn next_key(&mut self, first: bool) -> Result<Option<Cow<'a, str>>, Broken> {
        if !self.advance(first, b'}')? {
            return Ok(None);
        }
        let key = self.string()?;
        self.expect(b':')?;
        Ok(Some(key))
    }

    /// As [`Self::next_key`], but only if the key is `name`, written plainly and with no space around it.
    #[inline]
    pub(super) fn eat_key(&mut self, first: bool, name: &str) -> bool {
        let rest = match (first, &self.text.as_bytes()[self.at..]) {
            (true, [b'"', rest @ ..]) | (false, [b',', b'"', rest @ ..]) => rest,
            _ => return false,
        };
        let Some((key, [b'"', b':', value @ ..])) = rest.split_at_checked(name.len()) else { return false };
        let found = key.iter().zip(name.as_bytes()).all(|(sent, wanted)| sent == wanted && is_plain(*sent));
        if found {
            self.at = self.text.len() - value.len();
        }
        found
    }

    /// Reads a value that is neither an array nor an object.
    pub(super) fn scalar(&mut self) -> Result<Scalar<'a>, Broken> {
        match self.peek() {
            b'"' => self.string().map(Scalar::Text),
            b't' => self.word("true").map(|()| Scalar::Bool(true)),
            b'f' => self.word("false").map(|()| Scalar::Bool(false)),
            b'n' => self.word("null").map(|()| Scalar::Null),
            _ => self.number().map(Scalar::Number),
        }
    }

    #[inline(always)]
    pub fn string(&mut self) -> Result<Cow<'a, str>, Broken> {
        self.expect(b'"')?;
        match self.plain_string() {
            Some(text) => Ok(Cow::Borrowed(text)),
            None => self.escaped_string().map(Cow::Owned),
        }
    }

    /// Reads the number that [`Self::peek`] has just shown.
    #[inline]
    pub(super) fn number(&mut self) -> Result<Number<'a>, Broken> {
        let start = self.at;
        let negative = self.eat(b'-');
        let magnitude = if self.eat(b'0') { Some(0) } else { self.digits()? };
        let whole_end = self.at;
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _signed = self.eat(b'-') || self.eat(b'+');
            self.digits()?;
        }
        Ok(Number::new(self.since(start), negative, magnitude.filter(|_| self.at == whole_end)))
    }

    /// Steps over the next value and returns its text.
    pub fn skip(&mut self) -> Result<&'a str, Broken> {
        let (token, start) = (self.peek(), self.at);
        match token {
            b'"' => self.skip_string()?,
            b'[' | b'{' => {
                self.open()?;
                let mut first = true;
                while self.advance(std::mem::take(&mut first), if token == b'[' { b']' } else { b'}' })? {
                    if token == b'{' {
                        self.skip_string()?;
                        self.expect(b':')?;
                    }
                    self.skip()?;
                }
            }
            _ => drop(self.scalar()?),
        }
        Ok(self.since(start))
    }

    /// Whether only white space remains.
    pub fn is_at_end(mut self) -> bool {
        self.peek() == 0 && self.at == self.text.len()
    }

    /// Whether what remains is exactly one value.
    pub fn holds_one_value(mut self) -> bool {
        self.skip().is_ok() && self.is_at_end()
    }

    /// The keys of the object here, each with the text of its value.
    pub fn members(mut self) -> Result<Vec<(Cow<'a, str>, &'a str)>, Broken> {
        let mut members = Vec::new();
        self.peek();
        self.open()?;
        while let Some(key) = self.next_key(members.is_empty())? {
            members.push((key, self.skip()?));
        }
        Ok(members)
    }

    #[inline]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == byte;
        if found {
            self.at += 1;
        }
        found
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Result<(), Broken> {
        if self.eat(byte) || (self.peek() == byte && self.eat(byte)) { Ok(()) } else { Err(Broken::Syntax) }
    }

    #[inline]
    fn advance(&mut self, first: bool, close: u8) -> Result<bool, Broken> {
        if self.peek() == close {
            self.at += 1;
            self.depth_left += 1;
            return Ok(false);
        }
        if first || self.eat(b',') { Ok(true) } else { Err(Broken::Syntax) }
    }

    #[inline]
    pub(super) fn word(&mut self, word: &str) -> Result<(), Broken> {
        if !self.text.as_bytes()[self.at..].starts_with(word.as_bytes()) {
            return Err(Broken::Syntax);
        }
        self.at += word.len();
        Ok(())
    }

    /// Reads one or more digits, and their value if there are too few to overflow.
    #[inline]
    fn digits(&mut self) -> Result<Option<u64>, Broken> {
        let (start, mut value) = (self.at, 0_u64);
        while let digit @ b'0'..=b'9' = self.byte() {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.at += 1;
        }
        match self.at - start {
            0 => Err(Broken::Syntax),
            count => Ok((count <= 18).then_some(value)),
        }
    }

    /// After an opening quote: reads the string if it needs no decoding.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a str> {
        let rest = &self.text.as_bytes()[self.at..];
        let length = plain_length(rest);
        if rest.get(length) != Some(&b'"') {
            return None;
        }
        let text = &self.text[self.at..self.at + length];
        self.at += length + 1;
        Some(text)
    }

    #[inline(never)]
    fn escaped_string<T: Deserialize<'a>>(&mut self) -> Result<T, Broken> {
        let quote = self.at - 1;
        let mut stream = serde_json::Deserializer::from_str(&self.text[quote..]).into_iter();
        let value = stream.next().and_then(Result::ok).ok_or(Broken::Syntax)?;
        self.at = quote + stream.byte_offset();
        Ok(value)
    }

    fn skip_string(&mut self) -> Result<(), Broken> {
        self.expect(b'"')?;
        if self.plain_string().is_none() {
            self.escaped_string::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// How many bytes come before the first quote, backslash or control character. Tests eight at a time.
#[inline]
fn plain_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let stops = below(word, b' ') | equal(word, b'"') | equal(word, b'\\');
        if stops != 0 {
            return index * 8 + stops.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + tail.iter().take_while(|byte| is_plain(**byte)).count()
}

/// Whether a string holds this byte with no escape.
#[inline]
pub(super) fn is_plain(byte: u8) -> bool {
    !matches!(byte, ..b' ' | b'"' | b'\\')
}
