//! Each item of `released.rs`, changed almost as in `broken.rs`, but safely.
#![allow(dead_code, unused_variables)]

use schemars::JsonSchema;
use serde::Deserialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn removed(b: Option<u8>, a: String) {}

#[tool]
fn renamed(#[arg(alias = "query")] text: String) {}

#[tool]
fn alias_dropped(#[arg(alias = "q", alias = "text")] query: String) {}

#[tool]
fn required_added(a: Option<String>, #[arg(default)] b: bool, context: Context) {}

#[tool]
fn made_required(a: Option<u16>) {}

#[tool]
fn retyped(a: Option<Box<str>>) {}

#[tool]
fn integer_to_number(a: i64) {}

#[tool]
fn made_unsigned(a: i32) {}

#[tool]
fn made_nonzero(a: i128) {}

#[tool]
fn default_changed(#[arg(default = 4 * 5)] a: u64) {}

#[tool]
fn default_replaces_none(#[arg(default)] a: Option<u32>) {}

const PAGE: &str = "last";

#[tool]
fn default_constant_changed(#[arg(default = "first")] a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "snake_case")]
enum Order {
    Down,
    #[serde(rename = "up")]
    Rising,
}

#[tool]
fn default_variant_changed(#[arg(default = Order::Rising)] a: Order) {}

#[tool]
fn range_narrowed(#[arg(range(max = 255))] a: u64) {}

#[tool]
fn length_narrowed(#[arg(length(max = 9))] a: String) {}

#[tool]
fn pattern_changed(a: String) {}

#[tool]
fn format_added(a: std::path::PathBuf) {}

#[tool]
fn made_a_set(a: std::collections::VecDeque<u16>) {}

#[tool]
fn tuple_grew(a: [u8; 2]) {}

#[tool]
fn map_value_narrowed(a: std::collections::HashMap<String, u32>) {}

#[tool]
fn any_made_typed(a: Option<serde_json::Value>) {}

#[tool]
fn made_opaque(#[arg(opaque)] b: Option<String>, a: String) {}

#[derive(Deserialize, JsonSchema, Contract)]
enum Format {
    Tsv,
    #[serde(alias = "Xml")]
    Markup,
    Csv,
}

#[tool]
fn value_removed(a: Format) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Filter {
    start: u8,
    #[serde(default)]
    end: u8,
}

#[tool]
fn nested_required(a: Vec<Filter>) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all(serialize = "camelCase"))]
struct Page {
    page_size: u8,
}

#[tool]
fn case_changed(a: Page) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Flags {
    #[serde(skip_serializing)]
    dry_run: Option<bool>,
    #[serde(skip)]
    cache: Option<std::fs::File>,
}

#[tool]
fn skipped(a: Flags) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Circle {
    radius: u8,
}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "kind")]
enum Figure {
    Dot,
    Circle(Circle),
    Square { side: u8 },
}

#[tool]
fn tag_changed(a: Figure) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(tag = "op")]
enum Operation {
    Put { id: u8, value: String },
    Get { id: u8 },
    List,
}

#[tool]
fn operation_removed(#[arg(flatten)] a: Operation) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Span {
    from: u8,
    to: u8,
}

#[tool]
fn made_nested(#[arg(flatten)] span: Span) {}

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(from = "u64")]
struct Id(String);

impl From<u64> for Id {
    fn from(id: u64) -> Self {
        Self(id.to_string())
    }
}

#[tool]
fn conversion_changed(a: Id) {}

#[derive(Deserialize, JsonSchema, Contract)]
struct Rule {
    any: Vec<Set<Rule>>,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Set<T> {
    weight: u32,
    rules: Vec<T>,
}

#[tool]
fn recursive_narrowed(a: Rule) {}
