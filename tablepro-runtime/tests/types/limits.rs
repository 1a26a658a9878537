//! The limits of `#[arg]` and of fields, on each kind of type that can take them.

use std::collections::{BTreeMap, BTreeSet};
use std::num::{NonZeroI32, NonZeroU32};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Name(#[schemars(length(min = 2, max = 4))] String);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Names(Vec<Name>);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Nest(Vec<Nest>);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(untagged)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
    Counted { count: u8 },
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
enum Colour {
    Turquoise,
    #[serde(untagged)]
    Other(Name),
}

#[derive(Serialize, Deserialize, JsonSchema, Contract, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    A,
    B,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Pair(#[schemars(length(max = 2))] Name, Name);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Fields {
    #[schemars(length(max = 2), pattern("^a"), email)]
    name: Option<Name>,
    #[schemars(length(max = 1), inner(length(min = 3)))]
    names: Names,
    #[schemars(length(min = 1))]
    map: BTreeMap<String, u8>,
    #[schemars(range(min = 0, max = 10))]
    count: NonZeroU32,
    #[schemars(length(min = 1))]
    either: OneOrMany,
    pair: Pair,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(tag = "op")]
enum Operation {
    Short {
        #[schemars(length(max = 2))]
        name: Name,
    },
    Long {
        #[schemars(length(min = 4))]
        name: Name,
        then: Vec<Operation>,
    },
}

cases! {
    #[arg(email)] mail: String, ["a@b.example"], [1];
    #[arg(ip)] maybe_address: Option<String>, ["::1", null], [1];
    #[arg(inner(url))] links: Vec<String>, [["https://a.example/"]], [[1]];
    #[arg(range(min = -5, max = 5))] around_zero: NonZeroI32, [(-5), 5], [(-6), 0, 6];
    #[arg(range(min = 1, max = 5))] above_zero: Option<NonZeroI32>, [1, null], [(-1), 0, 6];
    #[arg(range(max = -2))] below_zero: NonZeroI32, [(-2)], [(-1), 0, 1];
    #[arg(range(min = -1, max = 1000))] wider_than_its_type: u8, [0, 255], [(-1), 256];
    #[arg(range(min = 0.5, max = 2.5))] between_integers: i64, [1, 2], [0, 3];
    #[arg(range(min = 0, max = 0.5))] share: f64, [0.25], [0.75];
    #[arg(inner(range(max = 9)))] digits: Vec<Option<u8>>, [[9, null]], [[10]];
    #[arg(length(min = 1, max = 3), pattern = "^a")] name: Name, ["abc"], ["a", "abcd", "bc"];
    #[arg(length(max = 1), inner(length(max = 3)))] names: Names, [["abc"]], [["abcd"], ["ab", "ab"]];
    #[arg(inner(length(max = 1), inner(length(min = 3))))] grid: Vec<Names>, [[["abc"]]], [[["ab"]], [["abc", "abc"]]];
    #[arg(inner(length(max = 1)))] narrow_nest: Nest, [[[[[], []]]]], [[[[], []]]];
    #[arg(length(max = 2))] one_or_many: OneOrMany, ["ab", ["abc"], {"count": 3}], ["abc", ["a", "b", "c"]];
    colour: Colour, ["Turquoise", "red"], ["green"];
    fields: Option<Vec<Fields>>,
        [[{"name": "ab", "names": ["abc"], "map": {"a": 1}, "count": 10, "either": ["a"], "pair": ["ab", "abcd"]}]],
        [[{"name": "abc", "names": [], "map": {"a": 1}, "count": 1, "either": "a", "pair": ["ab", "ab"]}]];
    operations: BTreeMap<String, Operation>,
        [{"a": {"op": "Short", "name": "ab"}, "b": {"op": "Long", "name": "abcd", "then": [{"op": "Short", "name": "ab"}]}}],
        [{"a": {"op": "Short", "name": "abc"}}, {"a": {"op": "Long", "name": "abc", "then": []}}];
    #[arg(length(min = 1))] keyed: BTreeMap<Key, u8>, [{"A": 1}], [{}];
    #[arg(length(max = 1))] narrow_operations: Vec<Operation>, [[]], [[{"op": "Short", "name": "abc"}]];
    #[arg(length(min = 1))] set: BTreeSet<u8>, [[1]], [[], [1, 1]];
    #[arg(length(max = 1))] small_map: BTreeMap<String, u8>, [{"a": 1}], [{"a": 1, "b": 2}];
    #[arg(length(min = 1))] numbered_map: Option<BTreeMap<u8, u8>>, [{"1": 1}], [{}];
}

#[tokio::test]
async fn a_limit_is_published() {
    let tools = TestClient::new(Server::new(crate::Catalog)).tools().await;
    let value = |name| &tools.iter().find(|tool| tool["name"] == name).unwrap()["inputSchema"]["properties"]["value"];
    assert_eq!(value("mail"), &serde_json::json!({ "type": "string", "format": "email" }));
    assert_eq!(value("links")["items"]["format"], "uri");
    let name = serde_json::json!({ "type": "string", "minLength": 3, "maxLength": 4 });
    assert_eq!(value("fields")["items"]["properties"]["names"]["items"], name);
}
