//! Generic and recursive types.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::Contract;

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Chain {
    id: u8,
    next: Option<Box<Self>>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Nest(Vec<Nest>);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(untagged)]
enum Document {
    Leaf(u8),
    List(Vec<Document>),
    Map(BTreeMap<String, Document>),
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Tree<T> {
    value: T,
    below: Forest<T>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Forest<T>(Vec<Tree<T>>);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Sorted<K: Ord, V = bool>
where
    V: Clone,
{
    entries: BTreeMap<K, V>,
    more: Vec<Sorted<K, V>>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Envelope<'a, T> {
    note: Cow<'a, str>,
    #[serde(flatten)]
    body: T,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Slot<T> {
    held: T,
}

mod other {
    /// Spelt like its namesake, and not the same.
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema, tablepro_runtime::Contract)]
    pub struct Chain {
        id: bool,
    }
}

cases! {
    chain: Chain, [{"id": 1, "next": {"id": 2, "next": null}}], [{"id": 1, "next": {"id": 2, "next": {"id": 256}}}];
    nest: Nest, [[[], [[]]]], [[[1]]];
    document: Document, [1, [1, {"a": [2]}]], [[{"a": [256]}]];
    tree: (Tree<u8>, Tree<(bool, char)>),
        [[{"value": 1, "below": [{"value": 2, "below": []}]}, {"value": [true, "a"], "below": []}]],
        [[{"value": 1, "below": []}, {"value": [true, "a"], "below": [{"value": 1, "below": []}]}]];
    bounded: Sorted<String>,
        [{"entries": {"a": true}, "more": [{"entries": {}, "more": []}]}],
        [{"entries": {}, "more": [{"entries": {"a": 1}, "more": []}]}];
    envelope: Envelope<'static, Slot<Slot<u8>>>, [{"note": "", "held": {"held": 1}}], [{"note": "", "held": 1}];
    optional_argument: Slot<Option<u8>>, [{} => {"held": null}, {"held": 1}], [{"held": 256}];
    namesakes: (Slot<Chain>, Slot<other::Chain>),
        [[{"held": {"id": 1, "next": null}}, {"held": {"id": true}}]],
        [[{"held": {"id": 1}}, {"held": {"id": 1}}]];
}
