//! Each item of `released.rs`, broken in the way that its name says.
#![allow(dead_code, unused_variables)]

use schemars::JsonSchema;
use serde::Deserialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn removed(a: String) {}

#[tool]
fn renamed(text: String) {}

#[tool]
fn alias_dropped(query: String) {}

#[tool]
fn required_added(a: String) {}

#[tool]
fn made_required(a: u8) {}

#[tool]
fn retyped(a: u32) {}

#[tool]
fn integer_to_number(a: f64) {}

#[tool]
fn made_unsigned(a: u32) {}

#[tool]
fn made_nonzero(a: std::num::NonZeroI8) {}

#[tool]
fn default_changed(#[arg(default = 50)] a: u32) {}

#[tool]
fn default_replaces_none(#[arg(default = 20)] a: u32) {}

const PAGE: &str = "last";

#[tool]
fn default_constant_changed(#[arg(default = PAGE)] a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "snake_case")]
enum Order {
    Up,
    Down,
}

#[tool]
fn default_variant_changed(#[arg(default = Order::Down)] a: Order) {}

#[tool]
fn range_narrowed(#[arg(range(min = 1, max = 99))] a: u32) {}

#[tool]
fn length_narrowed(#[arg(length(min = 1, max = 8))] a: String) {}

#[tool]
fn pattern_changed(#[arg(pattern = "^[a-y]+$")] a: String) {}

#[tool]
fn format_added(a: std::net::Ipv4Addr) {}

#[tool]
fn made_a_set(a: std::collections::BTreeSet<u8>) {}

#[tool]
fn tuple_grew(a: (u8, u8, u8)) {}

#[tool]
fn map_value_narrowed(a: std::collections::BTreeMap<String, u8>) {}

#[tool]
fn any_made_typed(a: String) {}

#[tool]
fn made_opaque(#[arg(opaque)] a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
enum Format {
    Csv,
}

#[tool]
fn value_removed(a: Format) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Filter {
    start: u8,
    end: u8,
}

#[tool]
fn nested_required(a: Vec<Filter>) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
struct Page {
    page_size: u8,
}

#[tool]
fn case_changed(a: Page) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Flags {
    #[serde(skip_deserializing)]
    dry_run: Option<bool>,
}

#[tool]
fn skipped(a: Flags) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "type")]
enum Figure {
    Circle { radius: u8 },
    Dot,
}

#[tool]
fn tag_changed(a: Figure) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "op")]
enum Operation {
    Get { id: u8 },
}

#[tool]
fn operation_removed(#[arg(flatten)] a: Operation) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Span {
    from: u8,
    to: u8,
}

#[tool]
fn made_nested(span: Span) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(from = "u8")]
struct Id(u32);

impl From<u8> for Id {
    fn from(id: u8) -> Self {
        Self(id.into())
    }
}

#[tool]
fn conversion_changed(a: Id) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Rule {
    any: Vec<Group>,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Group {
    weight: u8,
    rules: Vec<Rule>,
}

#[tool]
fn recursive_narrowed(a: Rule) {}

fn main() {}
