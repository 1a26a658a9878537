//! A mistake in a released item is one error, and not also a break.

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "no_cascade.lock", version = "0.4.0");

#[derive(Serialize, JsonSchema, Contract)]
struct Found {
    #[contract(sinse = "0.4")]
    books: u8,
}

#[tool]
fn find() -> Found {
    Found { books: 0 }
}

#[tool(readonly)]
fn search() {}

fn main() {}
