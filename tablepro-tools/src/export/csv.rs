//! The text of one CSV field, as both a database and a spreadsheet will read it.

use std::borrow::Cow;

/// Quotes text that needs it. Empty text does, to tell it from NULL.
pub(super) fn field(text: Cow<'_, str>) -> Cow<'_, str> {
    // Alone on a line, `\.` ends the data for PostgreSQL's COPY.
    if text.is_empty() || text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) || text == "\\." {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// Puts an apostrophe before text that a spreadsheet would run. Text that already looks so guarded gets one more, so
/// that the change can be undone.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let bare = text.trim_start_matches('\'');
    let is_number = || bare.ends_with(|last: char| last.is_ascii_digit()) && bare.parse::<f64>().is_ok();
    let runs = bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
    if runs && !is_number() { format!("'{text}").into() } else { text.into() }
}
