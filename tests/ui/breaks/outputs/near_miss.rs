//! Each item of `released.rs`, changed almost as in `broken.rs`, but safely.
#![allow(dead_code, unused_variables)]

use schemars::JsonSchema;
use serde::Serialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Found {
    books: Vec<Book>,
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Book {
    year: u16,
    title: String,
    pages: u16,
}

#[tool]
fn removed_deep() -> Found {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Count {
    #[serde(rename = "row_count")]
    rows: u8,
}

#[tool]
fn renamed() -> Count {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Link {
    url: std::borrow::Cow<'static, str>,
}

#[tool]
fn made_nullable() -> Link {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Tags {
    #[serde(default)]
    tags: std::collections::BTreeSet<String>,
}

#[tool]
fn made_skippable() -> Tags {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Next {
    next: String,
}

#[tool]
fn null_in_place_of_absent() -> Next {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Timing {
    total: u8,
}

#[tool]
fn made_unstable() -> Timing {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Meta {
    total: u8,
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Paged {
    total: u8,
    meta: Meta,
}

#[tool]
fn unflattened() -> Paged {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Issue {
    state: State,
}

#[derive(Default, Serialize, JsonSchema, Contract)]
enum State {
    #[default]
    Open,
}

#[tool]
fn value_added() -> Issue {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
#[serde(tag = "t", content = "c")]
enum Event {
    #[default]
    Start,
    Move {
        by: u8,
        at: u8,
    },
}

#[tool]
fn representation_changed() -> Event {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
#[serde(untagged)]
enum Cell {
    #[default]
    Nothing,
}

#[tool]
fn alternative_added() -> Cell {
    Default::default()
}

#[tool]
fn widened() -> u8 {
    Default::default()
}

#[tool]
fn number_to_integer() -> f32 {
    Default::default()
}

#[tool]
fn list_to_map() -> [String; 2] {
    Default::default()
}

#[tool]
fn positions_swapped() -> (u8, Box<str>) {
    Default::default()
}

#[tool]
fn made_any() -> Box<[bool]> {
    Default::default()
}

#[tool]
fn structure_dropped() -> Box<u8> {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Score {
    #[schemars(range(min = 0, max = 0.5))]
    score: f64,
}

#[tool]
fn bound_dropped() -> Score {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Name(String);

#[tool]
fn transparency_dropped() -> Vec<Name> {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Tree<T: Clone> {
    value: T,
    below: Vec<Tree<T>>,
}

#[tool]
fn generic_argument_changed() -> (Tree<u8>, Tree<bool>) {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Envelope<T> {
    id: u8,
    #[serde(flatten)]
    body: T,
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Row {
    text: String,
    row_id: String,
}

#[tool]
fn name_doubled() -> Envelope<Row> {
    Default::default()
}
