//! Turns MySQL's text protocol into cells. Only bits, bytes and geometry do not arrive as text.

use mysql_async::consts::{ColumnFlags, ColumnType};
use mysql_async::{Column, Value};

use super::geometry;
use crate::engine::{Cell, decode};
use crate::sql::Dialect;

const BINARY_CHARACTER_SET: u16 = 63;

pub(super) fn cell<'a>(value: Option<&'a Value>, column: &Column) -> Cell<'a> {
    use ColumnType::*;
    let Some(Value::Bytes(bytes)) = value else { return Cell::Null };
    match column.column_type() {
        MYSQL_TYPE_BIT => {
            let text = bits(bytes, column);
            Cell::Typed { literal: text.clone(), text }
        }
        MYSQL_TYPE_GEOMETRY => match geometry::to_text(bytes) {
            Some(text) => Cell::Typed { text, literal: Dialect::MySql.bytes(bytes) },
            None => Cell::Binary(bytes),
        },
        MYSQL_TYPE_TINY_BLOB
        | MYSQL_TYPE_MEDIUM_BLOB
        | MYSQL_TYPE_LONG_BLOB
        | MYSQL_TYPE_BLOB
        | MYSQL_TYPE_VARCHAR
        | MYSQL_TYPE_VAR_STRING
        | MYSQL_TYPE_STRING
        | MYSQL_TYPE_VECTOR => match column.character_set() {
            BINARY_CHARACTER_SET => Cell::Binary(bytes),
            _ => Cell::Text(decode(bytes)),
        },
        MYSQL_TYPE_ENUM | MYSQL_TYPE_SET | MYSQL_TYPE_JSON => Cell::Text(decode(bytes)),
        _ => Cell::Scalar(decode(bytes)),
    }
}

/// A BIT column arrives as bytes, but an expression over one, such as MAX, keeps the type and arrives as digits.
fn bits(bytes: &[u8], column: &Column) -> String {
    let number = bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
    let width = column.column_length();
    // Oracle's MySQL does not flag every such expression, but digits seldom fit the column.
    let fits = bytes.len() == width.div_ceil(8) as usize && number.checked_shr(width).unwrap_or(0) == 0;
    if bytes.iter().all(u8::is_ascii_digit) && (column.flags().contains(ColumnFlags::BINARY_FLAG) || !fits) {
        decode(bytes).into_owned()
    } else {
        number.to_string()
    }
}
