//! The layout of the file. A released lock must open in every later tablepro, so this only ever gains optional keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Kind, Tombstone, Version};

/// The latest version of the file's layout. Format 1 lacks [`Part::groups`].
pub(super) const FORMAT: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: u64,
    pub releases: Vec<Version>,
    pub items: Vec<Item>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: Vec<Tombstone>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent_waivers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Item {
    pub kind: Kind,
    pub name: String,
    pub life: Life,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Option<Vec<Hint>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mime_type: Option<String>,
    pub input: Type,
    pub output: Output,
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: Vec<Part>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub examples: Vec<Part>,
    /// Each struct and enum, under the first path that reaches it: Rust's names are no part of the contract.
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: BTreeMap<String, Type>,
    /// Mixed with a hash of the rest, so an edit by hand leaves it matching no declaration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Hint {
    ReadOnly,
    Idempotent,
    Destructive,
    OpenWorld,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Output {
    Nothing,
    Text,
    Content,
    Json(Type),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Type {
    /// The entry of [`Item::types`] under this path.
    See(String),
    Any,
    Never,
    Null,
    Boolean,
    /// Any string.
    String,
    Const(Value),
    Integer(Range<i128>),
    Number(Range<f64>),
    /// A string with constraints.
    Text {
        #[serde(default, skip_serializing_if = "is_default")]
        length: Range<u64>,
        #[serde(default, skip_serializing_if = "is_default")]
        pattern: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        format: Option<String>,
    },
    List {
        #[serde(default, skip_serializing_if = "is_default")]
        positions: Vec<Part>,
        of: Box<Type>,
        #[serde(default, skip_serializing_if = "is_default")]
        length: Range<u64>,
        #[serde(default, skip_serializing_if = "is_default")]
        unique: bool,
    },
    Object {
        #[serde(default, skip_serializing_if = "is_default")]
        fields: Vec<Part>,
        /// The key's type and the value's.
        #[serde(default, skip_serializing_if = "is_default")]
        entries: Option<Box<(Type, Type)>>,
        #[serde(default, skip_serializing_if = "is_default")]
        length: Range<u64>,
    },
    AnyOf(Vec<Part>),
    /// The JSON Schema of a foreign type.
    Opaque(Value),
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Range<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<T>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "present")]
    pub default: Option<Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unknown_default: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub alias_of: Option<String>,
    /// The flattened `Option`s that it is in, counted from 1 within its object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub life: Life,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Life {
    /// Left out of a part that arrived with its item.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<Version>,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<Announcement>,
    #[serde(skip_serializing_if = "is_default")]
    pub replacement: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub will_break: Option<Announcement>,
    #[serde(skip_serializing_if = "is_default")]
    pub spent_break: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub feature: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    pub announced: Option<Version>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Tells a default of `null` from no default.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}
