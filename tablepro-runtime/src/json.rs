//! A structured result, serialized once.

use std::cell::Cell;

use serde::Serialize;

use crate::{CallError, spare};

/// The text of one JSON value, with no line break or tab in it.
#[derive(Debug)]
pub struct Json(String);

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl Json {
    /// Serializes `value`.
    ///
    /// # Errors
    /// If its `Serialize` fails, or it has a map whose keys cannot be written as strings.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, CallError> {
        let mut bytes = SPARE.take();
        let written = serde_json::to_writer(&mut bytes, value);
        Self::written(bytes, written)
    }

    fn written(mut bytes: Vec<u8>, written: serde_json::Result<()>) -> Result<Self, CallError> {
        written.map_err(|error| CallError::internal(format_args!("the result cannot be written as JSON: {error}")))?;
        // A `RawValue` keeps its layout, and a line break would end the message. JSON has these only between tokens.
        if memchr::memchr3(b'\n', b'\r', b'\t', &bytes).is_some() {
            bytes.retain(|byte| !matches!(byte, b'\n' | b'\r' | b'\t'));
        }
        // SAFETY: serde_json writes only UTF-8, and taking ASCII bytes out of UTF-8 leaves UTF-8.
        Ok(Self(unsafe { String::from_utf8_unchecked(bytes) }))
    }

    /// The text.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Turns the value into `{"result": value}`.
    pub(crate) fn wrap(&mut self) {
        self.0.insert_str(0, "{\"result\":");
        self.0.push('}');
    }

    /// Gives an object a new first member.
    pub(crate) fn prepend(&mut self, key: &str, text: &str) {
        let Some(members) = self.0.strip_prefix('{') else { return };
        let comma = if members.trim_start().starts_with('}') { "" } else { "," };
        self.0.insert_str(1, &format!("\"{key}\":{}{comma}", serde_json::Value::from(text)));
    }
}

impl Drop for Json {
    fn drop(&mut self) {
        spare::give_back(&SPARE, std::mem::take(&mut self.0).into_bytes());
    }
}
