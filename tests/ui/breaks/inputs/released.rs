//! The release that `released.lock` records. `broken.rs` breaks each item, and `near_miss.rs` changes each safely.
#![allow(dead_code, unused_variables)]

use schemars::JsonSchema;
use serde::Deserialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn removed(a: String, b: Option<u8>) {}

#[tool]
fn renamed(query: String) {}

#[tool]
fn alias_dropped(#[arg(alias = "q")] query: String) {}

#[tool]
fn required_added() {}

#[tool]
fn made_required(a: Option<u8>) {}

#[tool]
fn retyped(a: String) {}

#[tool]
fn integer_to_number(a: i32) {}

#[tool]
fn made_unsigned(a: i16) {}

#[tool]
fn made_nonzero(a: i8) {}

#[tool]
fn default_changed(#[arg(default = 20)] a: u32) {}

#[tool]
fn default_replaces_none(a: Option<u32>) {}

const PAGE: &str = "first";

#[tool]
fn default_constant_changed(#[arg(default = PAGE)] a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "snake_case")]
enum Order {
    Up,
    Down,
}

#[tool]
fn default_variant_changed(#[arg(default = Order::Up)] a: Order) {}

#[tool]
fn range_narrowed(#[arg(range(min = 1, max = 100))] a: u32) {}

#[tool]
fn length_narrowed(#[arg(length(max = 8))] a: String) {}

#[tool]
fn pattern_changed(#[arg(pattern = "^[a-z]+$")] a: String) {}

#[tool]
fn format_added(a: String) {}

#[tool]
fn made_a_set(a: Vec<u8>) {}

#[tool]
fn tuple_grew(a: (u8, u8)) {}

#[tool]
fn map_value_narrowed(a: std::collections::BTreeMap<String, u16>) {}

#[tool]
fn any_made_typed(a: serde_json::Value) {}

#[tool]
fn made_opaque(a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
enum Format {
    Csv,
    Xml,
}

#[tool]
fn value_removed(a: Format) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Filter {
    start: u8,
}

#[tool]
fn nested_required(a: Vec<Filter>) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Page {
    page_size: u8,
}

#[tool]
fn case_changed(a: Page) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Flags {
    dry_run: Option<bool>,
}

#[tool]
fn skipped(a: Flags) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "kind")]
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
    List,
}

#[tool]
fn operation_removed(#[arg(flatten)] a: Operation) {}

#[tool]
fn made_nested(from: u8, to: u8) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Id(u32);

#[tool]
fn conversion_changed(a: Id) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Rule {
    any: Vec<Group>,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Group {
    weight: u16,
    rules: Vec<Rule>,
}

#[tool]
fn recursive_narrowed(a: Rule) {}

fn main() -> std::process::ExitCode {
    Server::new(Catalog).run()
}
