use serde::Serialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool(deprecated_by = egg)]
fn hen() {}

#[tool(deprecated_by = hen)]
fn egg() {}

#[derive(Serialize, Contract)]
struct Found {
    #[contract(deprecated_by = titles)]
    books: u8,
    #[contract(deprecated_by = books)]
    titles: u8,
}

fn main() {}
