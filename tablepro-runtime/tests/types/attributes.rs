//! serde's and schemars' attributes on structs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::Contract;

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
struct Renamed {
    page_size: u8,
    #[serde(rename(serialize = "out", deserialize = "in"), alias = "old")]
    both: u8,
    r#type: u8,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Skipping {
    #[serde(skip)]
    _cache: Option<std::fs::File>,
    #[serde(skip_deserializing)]
    computed: u8,
    #[serde(skip_serializing, default, rename = "secret")]
    _secret: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<u8>,
    #[serde(default = "seven")]
    count: u8,
}

fn seven() -> u8 {
    7
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(default)]
struct Defaults {
    size: u8,
    name: Option<String>,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { size: 3, name: None }
    }
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Page {
    page: u8,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Flattened {
    id: u8,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    rest: BTreeMap<String, bool>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct MaybeFlattened {
    id: u8,
    #[serde(flatten)]
    page: Option<Page>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(transparent)]
struct Transparent {
    inner: Option<u8>,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Newtype(#[schemars(length(min = 1))] String);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Point(u8, #[serde(skip)] (), String);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Unit;

#[derive(Clone, Serialize, Deserialize, JsonSchema, Contract)]
#[serde(try_from = "u16", into = "String")]
struct Converted(u8);

impl TryFrom<u16> for Converted {
    type Error = std::num::TryFromIntError;

    fn try_from(value: u16) -> Result<Self, Self::Error> {
        value.try_into().map(Self)
    }
}

impl From<Converted> for String {
    fn from(value: Converted) -> Self {
        value.0.to_string()
    }
}

const MOST: u32 = 10;

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Limited {
    #[schemars(range(min = 1, max = MOST))]
    count: Option<u32>,
    #[serde(default)]
    #[schemars(range(min = -0.5, max = 0.5))]
    ratio: f64,
    #[serde(default)]
    #[schemars(length(max = 2), inner(pattern("^[a-z]+$")))]
    words: Vec<String>,
}

mod as_text {
    #[allow(clippy::trivially_copy_pass_by_ref)]
    pub fn serialize<S: serde::Serializer>(value: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Foreign {
    code: u8,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Stated {
    #[serde(with = "as_text")]
    #[schemars(with = "String")]
    id: u64,
    #[contract(opaque)]
    foreign: Option<Foreign>,
    #[serde(default)]
    #[contract(unstable)]
    elapsed: u8,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(tag = "kind")]
struct Tagged {
    id: u8,
}

#[derive(Deserialize, JsonSchema, Contract)]
struct Window {
    offset: Option<u8>,
    #[serde(default)]
    size: u8,
}

#[tablepro_runtime::tool]
fn optional_throughout(#[arg(flatten)] window: Option<Window>) -> u8 {
    window.map_or(0, |window| window.offset.unwrap_or(window.size))
}

cases! {
    tagged_struct: Tagged, [{"id": 1} => {"kind": "Tagged", "id": 1}], [{}];
    renamed: Renamed,
        [{"pageSize": 1, "in": 2, "type": 3} => {"pageSize": 1, "out": 2, "type": 3},
         {"pageSize": 1, "old": 2, "type": 3} => {"pageSize": 1, "out": 2, "type": 3}],
        [{"page_size": 1, "in": 2, "type": 3}, {"pageSize": 1, "out": 2, "type": 3}, [1, 2, 3]];
    skipping: Skipping,
        [{} => {"computed": 0, "count": 7},
         {"secret": "s", "next": 1, "tags": [2], "count": 3} => {"computed": 0, "next": 1, "tags": [2], "count": 3}],
        [{"computed": 1}, {"_cache": null}];
    defaults: Defaults, [{} => {"size": 3, "name": null}, {"size": 1, "name": "a"}], [{"other": 1}];
    flattened: Flattened, [{"id": 1, "page": 2}, {"id": 1, "page": 2, "more": true}], [{"id": 1}, {"id": 1, "page": 2, "more": 3}];
    maybe_flattened: MaybeFlattened, [{"id": 1}, {"id": 1, "page": 2}], [{"id": 1, "page": 256}];
    transparent: Transparent, [null, 1], [{"inner": 1}];
    newtype: Newtype, ["a"], ["", ["a"]];
    point: Point, [[1, "a"]], [[1, null, "a"]];
    unit: Vec<Unit>, [[null]], [[{}]];
    converted: Converted, [7 => "7"], [300, 70000];
    limited: Limited,
        [{"count": 10, "ratio": -0.5, "words": ["a", "b"]}],
        [{"count": 0}, {"count": 11}, {"ratio": 0.6}, {"words": ["a", "b", "c"]}, {"words": ["A"]}];
    stated: Stated,
        [{"id": "9007199254740993", "foreign": {"code": 1}, "elapsed": 2}, {"id": "1"} => {"id": "1", "foreign": null, "elapsed": 0}],
        [{"id": 1}, {"id": "x"}, {"id": "1", "foreign": {}}];
}
