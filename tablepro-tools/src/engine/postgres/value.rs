//! Turns PostgreSQL's text protocol into cells. Only truth values and bytes are not kept as they arrive.

use tokio_postgres::SimpleQueryRow;
use tokio_postgres::types::Type;

use crate::engine::{Cell, Fault, Fetch, root_cause};

/// Offers a row to `fetch`, and says whether more are wanted.
pub(super) fn offer(row: &SimpleQueryRow, types: &[Type], fetch: &mut Fetch) -> Result<bool, Fault> {
    let text = |column| row.try_get(column).map_err(|error| Fault::Rejected(root_cause(&error)));
    let mut binaries = Vec::new();
    for (column, _) in types.iter().enumerate().filter(|(_, kind)| **kind == Type::BYTEA) {
        binaries.extend(text(column)?.map(decode_hex));
    }
    let mut binaries = binaries.iter();
    let mut cells = Vec::with_capacity(types.len());
    for (column, kind) in types.iter().enumerate() {
        cells.push(text(column)?.map_or(Cell::Null, |text| match *kind {
            Type::BYTEA => Cell::Binary(binaries.next().map_or(&[], Vec::as_slice)),
            Type::BOOL => Cell::Scalar(if text == "t" { "true" } else { "false" }.into()),
            Type::INT2
            | Type::INT4
            | Type::INT8
            | Type::FLOAT4
            | Type::FLOAT8
            | Type::NUMERIC
            | Type::MONEY
            | Type::DATE
            | Type::TIMESTAMP
            | Type::TIMESTAMPTZ
            | Type::INTERVAL => Cell::Scalar(text.into()),
            _ => Cell::Text(text.into()),
        }));
    }
    fetch.row(&cells)
}

/// Reads `\x00ff`.
fn decode_hex(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or_default() as u8;
    text.as_bytes().chunks_exact(2).skip(1).map(|pair| digit(pair[0]) << 4 | digit(pair[1])).collect()
}
