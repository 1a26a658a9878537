//! Each item of `released.rs`, broken in the way that its name says.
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
    title: String,
}

#[tool]
fn removed_deep() -> Found {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Count {
    #[serde(alias = "row_count")]
    rows: u8,
}

#[tool]
fn renamed() -> Count {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Link {
    url: Option<String>,
}

#[tool]
fn made_nullable() -> Link {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Tags {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
}

#[tool]
fn made_skippable() -> Tags {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Next {
    next: Option<String>,
}

#[tool]
fn null_in_place_of_absent() -> Next {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Timing {
    #[contract(unstable)]
    total: u8,
    #[contract(unstable)]
    elapsed: u64,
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
    Closed,
    Merged,
}

#[tool]
fn value_added() -> Issue {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
#[serde(tag = "t")]
enum Event {
    #[default]
    Start,
    Move {
        by: u8,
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
    Empty,
    Text(String),
    Flag(bool),
}

#[tool]
fn alternative_added() -> Cell {
    Default::default()
}

#[tool]
fn widened() -> u64 {
    Default::default()
}

#[tool]
fn number_to_integer() -> i32 {
    Default::default()
}

#[tool]
fn list_to_map() -> std::collections::BTreeMap<String, String> {
    Default::default()
}

#[tool]
fn positions_swapped() -> (String, u8) {
    Default::default()
}

#[tool]
fn made_any() -> Vec<serde_json::Value> {
    Default::default()
}

#[tool]
fn structure_dropped() -> String {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Score {
    #[schemars(range(min = 0))]
    score: f64,
}

#[tool]
fn bound_dropped() -> Score {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Name {
    text: String,
}

#[tool]
fn transparency_dropped() -> Vec<Name> {
    Default::default()
}

#[derive(Default, Serialize, JsonSchema, Contract)]
struct Tree<T> {
    value: T,
    below: Vec<Tree<T>>,
}

#[tool]
fn generic_argument_changed() -> (Tree<u8>, Tree<String>) {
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
    id: String,
}

#[tool]
fn name_doubled() -> Envelope<Row> {
    Default::default()
}

fn main() {}
