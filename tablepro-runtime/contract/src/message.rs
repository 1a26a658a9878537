//! Text that can be built during const evaluation, so the compiler and the commands share their sentences.

use crate::{Literal, Version};

/// Text written into a borrowed buffer. What does not fit is dropped.
#[derive(Debug)]
pub struct Message<'a> {
    bytes: &'a mut [u8],
    len: usize,
    full: bool,
}

impl<'a> Message<'a> {
    /// An empty message.
    pub const fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, len: 0, full: false }
    }

    /// Runs `write` at run time, with as much room as it needs.
    pub fn build(write: impl Fn(&mut Message<'_>)) -> String {
        let mut bytes = vec![0; 256];
        loop {
            let mut message = Message::new(&mut bytes);
            write(&mut message);
            if !message.full {
                return message.as_str().to_owned();
            }
            bytes.resize(bytes.len() * 4, 0);
        }
    }

    /// Whether nothing has been written.
    pub const fn is_empty(&self) -> bool {
        self.len == 0 && !self.full
    }

    /// The text so far.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    /// Appends text.
    pub const fn text(&mut self, text: &str) -> &mut Self {
        self.append(text.as_bytes())
    }

    /// Appends text between backticks.
    pub const fn code(&mut self, text: &str) -> &mut Self {
        self.text("`").text(text).text("`")
    }

    /// Appends a whole number.
    pub const fn integer(&mut self, value: i128) -> &mut Self {
        let mut digits = [0; 39];
        let (mut start, mut rest) = (digits.len(), value.unsigned_abs());
        while start == digits.len() || rest > 0 {
            start -= 1;
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.text(if value < 0 { "-" } else { "" }).append(digits.split_at(start).1)
    }

    /// Appends a number, to 15 significant digits.
    pub const fn number(&mut self, value: f64) -> &mut Self {
        self.text(if value < 0.0 { "-" } else { "" });
        let (mut value, mut exponent) = (value.abs(), 0);
        if !value.is_finite() {
            return self.text("infinity");
        }
        if value >= 1e15 || (value > 0.0 && value < 1e-6) {
            while value >= 10.0 {
                (value, exponent) = (value / 10.0, exponent + 1);
            }
            while value < 1.0 {
                (value, exponent) = (value * 10.0, exponent - 1);
            }
        }
        let mut scale: i128 = 1;
        while value > 0.0 && value * (scale as f64) < 1e14 {
            scale *= 10;
        }
        let scaled = (value * scale as f64 + 0.5) as i128;
        let mut fraction = scaled % scale;
        self.integer(scaled / scale).text(if fraction > 0 { "." } else { "" });
        while fraction > 0 {
            scale /= 10;
            self.integer(fraction / scale);
            fraction %= scale;
        }
        if exponent == 0 { self } else { self.text("e").integer(exponent) }
    }

    /// Appends a value, spelt much as in JSON.
    pub const fn literal(&mut self, literal: Literal) -> &mut Self {
        match literal {
            Literal::Null => self.text("null"),
            Literal::Bool(value) => self.text(if value { "true" } else { "false" }),
            Literal::Integer(value) => self.integer(value),
            Literal::Number(value) => self.number(value),
            Literal::Text(text) => self.text("\"").text(text).text("\""),
            Literal::Json(text) => self.text(text),
        }
    }

    /// Appends a version's first two numbers.
    pub const fn minor(&mut self, version: Version) -> &mut Self {
        self.integer(version.major as i128).text(".").integer(version.minor as i128)
    }

    /// Appends a whole version.
    pub const fn version(&mut self, version: Version) -> &mut Self {
        self.minor(version).text(".").integer(version.patch as i128)
    }

    #[inline(never)]
    const fn append(&mut self, bytes: &[u8]) -> &mut Self {
        let free = self.bytes.split_at_mut(self.len).1;
        self.full |= free.len() < bytes.len();
        if !self.full {
            free.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
            self.len += bytes.len();
        }
        self
    }
}
