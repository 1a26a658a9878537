use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[derive(Deserialize, Serialize, JsonSchema, Contract)]
struct Page {
    #[serde(alias = "limit")]
    size: u8,
}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "op")]
enum Operation {
    Get { _id: u8 },
    Put { _id: u8, _text: String },
}

#[tool]
fn beside(#[arg(name = "size")] _size: u8, #[arg(flatten)] _page: Page) {}

#[tool]
fn by_an_alias(#[arg(name = "limit")] _limit: u8, #[arg(flatten)] _page: Page) {}

#[tool]
fn twice(#[arg(flatten)] _first: Page, #[arg(flatten)] _second: Option<Page>) {}

#[tool]
fn in_one_variant(_text: String, #[arg(flatten)] _operation: Operation) {}

#[derive(Serialize, JsonSchema, Contract)]
struct Listing {
    size: u8,
    #[serde(flatten)]
    page: Page,
}

// Near misses: two variants share a name, and a field is never sent.
#[tool]
fn apart(#[arg(flatten)] _page: Page, #[arg(flatten)] _operation: Operation) {}

#[derive(Serialize, JsonSchema, Contract)]
struct Hidden {
    #[serde(skip_serializing, rename = "size")]
    _size: u8,
    #[serde(flatten)]
    page: Page,
}

fn main() {}
