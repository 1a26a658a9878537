use schemars::JsonSchema;
use serde::Deserialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[derive(Deserialize, JsonSchema)]
struct Foreign {
    _code: u8,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Page {
    _size: u8,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Search {
    #[serde(flatten)]
    #[contract(opaque)]
    _foreign: Foreign,
    #[contract(deprecated_by = _page)]
    _limit: Option<u8>,
    #[serde(flatten)]
    _page: Page,
}

#[tool]
fn opaque(#[arg(flatten, opaque)] _foreign: Foreign) {}

#[tool]
fn replaced(#[arg(deprecated_by = _page)] _limit: Option<u8>, #[arg(flatten)] _page: Page) {}

fn main() {}
