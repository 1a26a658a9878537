//! Enums in serde's four representations.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::Contract;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "kebab-case")]
enum Plain {
    /// Documented, which changes how schemars spells the enum.
    OneWay,
    #[serde(alias = "both")]
    TwoWay,
    #[serde(skip)]
    _Hidden,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Size {
    side: u8,
}

macro_rules! figures {
    ($name:ident $(, $($words:tt)*)?) => {
        #[derive(Serialize, Deserialize, JsonSchema, Contract)]
        #[serde(rename_all = "lowercase", rename_all_fields = "UPPERCASE" $(, $($words)*)?)]
        enum $name {
            Dot,
            Square(Size),
            Circle { radius: u8 },
        }
    };
}

figures!(External);
figures!(Internal, tag = "kind");
figures!(Adjacent, tag = "kind", content = "with");
figures!(Untagged, untagged);

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
enum Mixed {
    Pair(u8, u8),
    Maybe(Option<u8>),
    #[serde(untagged)]
    Count(u8),
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(tag = "kind")]
enum Open {
    Known,
    #[serde(other)]
    Other,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(tag = "layer")]
enum Layered {
    Top(Internal),
    Bottom,
}

#[derive(Serialize, Deserialize, JsonSchema, Contract)]
struct Placed {
    id: u8,
    #[serde(flatten)]
    figure: Internal,
}

cases! {
    plain: Plain, ["one-way", "both" => "two-way"], ["OneWay", "-hidden", 0];
    keys: BTreeMap<Plain, u8>, [{"one-way": 1}], [{"other": 1}];
    external: External, ["dot", {"square": {"side": 1}}, {"circle": {"RADIUS": 1}}], ["square", {"circle": {"radius": 1}}, {}];
    internal: Internal,
        [{"kind": "dot"}, {"kind": "square", "side": 1}, {"RADIUS": 1, "kind": "circle"}],
        ["dot", {"kind": "square"}, {"kind": "dot", "side": 1}];
    adjacent: Adjacent,
        [{"kind": "dot"}, {"kind": "square", "with": {"side": 1}}, {"with": {"RADIUS": 1}, "kind": "circle"}],
        [{"kind": "square", "side": 1}];
    untagged: Vec<Untagged>, [[null, {"side": 1}, {"RADIUS": 1}]], [["dot"], [{"side": 256}]];
    mixed: Mixed, [{"Pair": [1, 2]}, {"Maybe": null}, 3], [{"Count": 3}, {"Pair": [1]}];
    open: Open, [{"kind": "Known"}, {"kind": "New"} => {"kind": "Other"}], [{"kind": 1}];
    layered: Layered, [{"layer": "Top", "kind": "square", "side": 1}, {"layer": "Bottom"}], [{"layer": "Top"}];
    placed: Option<Placed>, [{"id": 1, "kind": "dot"}, {"id": 1, "kind": "square", "side": 2}, null], [{"id": 1}, {"kind": "dot"}];
}
