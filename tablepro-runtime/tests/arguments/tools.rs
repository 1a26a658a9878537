//! Tools with every kind of parameter. Each returns what it received, leaving out what it did not.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tablepro_runtime::prelude::*;

macro_rules! wire {
    ($($item:item)*) => {$(#[derive(Serialize, Deserialize, JsonSchema, Contract)] $item)*};
}

wire! {
    /// One user.
    pub struct Row {
        pub id: u8,
        #[serde(alias = "title")]
        #[schemars(length(min = 1, max = 5))]
        pub name: String,
        #[serde(default)]
        pub score: f64,
        pub note: Option<String>,
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum Order {
        /// Smallest first.
        #[serde(alias = "ascending")]
        Asc,
        Desc,
        #[contract(deprecated_by = Desc)]
        Down,
    }

    #[serde(rename_all = "lowercase")]
    pub enum Figure { Point, Circle { radius: u8 }, Line(u8, u8), Named(String) }

    #[serde(tag = "op", rename_all = "lowercase")]
    pub enum Operation {
        /// Adds a row.
        Add { row: Row, #[serde(default)] position: u8 },
        /// Removes a row.
        Remove { id: u8 },
        #[contract(deprecated_by = Remove)]
        Delete { id: u8 },
        Clear,
    }

    #[serde(tag = "type", content = "value", rename_all = "lowercase")]
    pub enum Cell { Empty, Count(u8), Words(Vec<String>) }

    #[serde(untagged)]
    pub enum Loose { Count(u8), Flags(Vec<bool>), Counts(Vec<u8>), Switch { value: bool }, Level { value: u8 } }

    #[serde(untagged)]
    pub enum TextOrList { Text(String), List(Vec<u8>) }

    #[serde(rename_all = "lowercase")]
    pub enum Filter { Equals(u8), Not(Box<Filter>), All(Vec<Filter>) }

    /// Variants that cannot be told apart without reading all that is inside them.
    #[serde(untagged)]
    pub enum Maze { Left { next: Option<Box<Maze>>, end: bool }, Right { next: Option<Box<Maze>>, end: u8 } }

    #[serde(deny_unknown_fields)]
    pub struct Page { #[schemars(range(min = 1, max = 50))] pub size: u8, #[serde(default)] pub offset: u8 }

    pub struct Window { pub from: u8, pub to: u8 }

    pub struct Job { pub label: String, #[serde(flatten)] pub operation: Operation }

    pub struct Pair<T> { pub left: T, pub right: T }

    pub struct Tree { pub children: Vec<Tree>, #[contract(unstable)] pub depth: u8 }

    pub struct Report {
        pub rows: Vec<Row>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub next: Option<String>,
        pub extra: Value,
        pub order: Option<Order>,
        pub span: (u8, String),
        #[contract(deprecated_by = rows)]
        pub names: Vec<String>,
        #[contract(unstable)]
        pub elapsed_ms: u64,
    }
}

/// These two have no `Contract`, like another crate's types.
mod other_crate {
    use super::*;

    #[derive(Serialize, Deserialize, JsonSchema)]
    pub struct Foreign {
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub above: u32,
        #[schemars(extend("enum" = [1, 2, 4, null]))]
        pub level: Option<u8>,
        #[schemars(pattern("^(?!x)"), extend("format" = "word"))]
        pub word: Option<String>,
    }

    #[derive(Serialize, Deserialize, JsonSchema)]
    pub struct Extensible {
        pub id: u8,
        #[serde(flatten)]
        pub rest: BTreeMap<String, Value>,
    }
}

type Eight<T> = Pair<Pair<Pair<T>>>;
type Many<T> = Eight<Eight<Eight<T>>>;

macro_rules! sent {
    ($($name:ident),*) => {{
        let mut sent = json!({ $(stringify!($name): $name),* });
        sent.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        sent
    }};
}

#[tool]
async fn scalars(
    int: Option<i64>,
    byte: Option<u8>,
    float: Option<f64>,
    small: Option<f32>,
    flag: Option<bool>,
    text: Option<String>,
    order: Option<Order>,
) -> Value {
    sent!(int, byte, float, small, flag, text, order)
}

#[tool]
async fn huge(unsigned: u128, signed: i128) -> Value {
    json!([unsigned.to_string(), signed.to_string()])
}

/// Lists rows.
#[tool(read_only, title = "List rows")]
async fn list_rows(
    /// Which table.
    #[arg(length(min = 1, max = 8), pattern = "^[a-z]+$")]
    table: String,
    #[arg(default = 20, range(min = 1, max = 100))] limit: u32,
) -> Value {
    sent!(table, limit)
}

#[tool]
async fn containers(
    rows: Option<Vec<Row>>,
    row: Option<Row>,
    set: Option<BTreeSet<u8>>,
    pair: Option<(u8, String)>,
    #[arg(length(max = 2))] gaps: Option<Vec<Option<u8>>>,
    any: Option<Value>,
) -> Value {
    sent!(rows, row, set, pair, gaps, any)
}

#[tool]
async fn maps(
    by_name: Option<BTreeMap<String, u8>>,
    by_id: Option<BTreeMap<u8, bool>>,
    by_order: Option<BTreeMap<Order, u8>>,
) -> Value {
    sent!(by_name, by_id, by_order)
}

#[tool]
async fn enums(
    figure: Option<Figure>,
    operation: Option<Operation>,
    cell: Option<Cell>,
    loose: Option<Loose>,
    either: Option<TextOrList>,
    job: Option<Job>,
) -> Value {
    sent!(figure, operation, cell, loose, either, job)
}

#[tool]
async fn recursive(filter: Option<Filter>, maze: Option<Maze>) -> Value {
    sent!(filter, maze)
}

#[tool]
async fn addresses(first: Ipv4Addr, others: Vec<Ipv4Addr>, port: u16) -> Value {
    sent!(first, others, port)
}

#[tool]
async fn verbatim(json: Box<RawValue>) -> Value {
    json.get().into()
}

#[tool]
async fn foreign(
    #[arg(opaque)] value: Option<other_crate::Foreign>,
    #[arg(opaque)] open: Option<other_crate::Extensible>,
) -> Value {
    sent!(value, open)
}

#[tool]
async fn edit(#[arg(flatten)] operation: Operation) -> Value {
    json!(operation)
}

#[tool]
async fn edit_page(table: String, #[arg(flatten)] page: Page, #[arg(flatten)] operation: Operation) -> Value {
    sent!(table, page, operation)
}

#[tool]
async fn draw(#[arg(flatten)] figure: Figure, #[arg(flatten)] window: Option<Window>, action: Option<String>) -> Value {
    sent!(figure, window, action)
}

#[tool]
async fn retiring(limit: Option<u8>, #[arg(deprecated_by = limit)] max: Option<u8>, order: Option<Order>) -> Value {
    sent!(limit, max, order)
}

#[tool]
async fn nothing() -> Value {
    json!({})
}

#[tool]
async fn doubling(leaves: Option<Many<Many<Eight<u8>>>>) -> Value {
    leaves.is_some().into()
}

#[tool]
async fn report() -> Report {
    let (rows, names) = (Vec::new(), Vec::new());
    Report { rows, next: None, extra: Value::Null, order: None, span: (1, "a".into()), names, elapsed_ms: 1 }
}

#[tool]
async fn tree() -> Tree {
    Tree { children: vec![Tree { children: Vec::new(), depth: 1 }], depth: 0 }
}

#[tool(deprecated_by = report)]
async fn counts() -> BTreeMap<String, u8> {
    BTreeMap::from([("a".into(), 1)])
}

#[tool]
async fn overlong() -> Row {
    Row { id: 1, name: "too long".into(), score: 0.0, note: None }
}
