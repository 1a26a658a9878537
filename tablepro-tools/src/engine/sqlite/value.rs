//! Turns SQLite's values into cells.

use rusqlite::types::ValueRef;
use rusqlite::{Statement, ffi};

use crate::engine::{Cell, decode};

/// Marks the table columns without affinity, which would keep a quoted number as text.
pub(super) fn untyped_columns(statement: &Statement<'_>) -> Vec<bool> {
    let declared = statement.columns().zip(statement.columns_with_metadata());
    let untyped =
        |name: &str| name.is_empty() || name.eq_ignore_ascii_case("any") || name.to_ascii_lowercase().contains("blob");
    declared.map(|(column, origin)| origin.table_name().is_some() && column.decl_type().is_none_or(untyped)).collect()
}

pub(super) fn cell(value: ValueRef<'_>, untyped: bool) -> Cell<'_> {
    let unquoted = |text: String| Cell::Typed { literal: text.replace("Inf", "9e999"), text };
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Text(bytes) => Cell::Text(decode(bytes)),
        ValueRef::Blob(bytes) => Cell::Binary(bytes),
        ValueRef::Integer(integer) if untyped => unquoted(integer.to_string()),
        ValueRef::Integer(integer) => Cell::Integer(integer),
        ValueRef::Real(real) if untyped || real.is_infinite() => unquoted(real_text(real)),
        ValueRef::Real(real) => Cell::Scalar(real_text(real).into()),
    }
}

/// What `CAST(real AS TEXT)` gives, without the cost of a statement for each value.
fn real_text(real: f64) -> String {
    let mut buffer = [0_u8; 32];
    // SAFETY: it writes no more than the length that it is given, and the format takes exactly one double.
    unsafe { ffi::sqlite3_snprintf(buffer.len() as _, buffer.as_mut_ptr().cast(), c"%!.17g".as_ptr(), real) };
    let length = buffer.iter().position(|byte| *byte == 0).unwrap_or_default();
    decode(&buffer[..length]).into_owned()
}
