use serde::Serialize;
use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

fn as_text<S: serde::Serializer>(value: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

#[derive(Serialize, Contract)]
struct Custom {
    #[serde(serialize_with = "as_text")]
    id: u64,
}

#[derive(Serialize, Contract)]
#[contract(since = "0.4")]
struct Words {
    #[contract(unstabel)]
    a: u8,
    #[contract(wire = String, opaque)]
    b: u8,
    #[schemars(contains(pattern = "@"))]
    c: String,
    #[contract(deprecated_by = nothing)]
    d: u8,
}

#[derive(Serialize, Contract)]
struct Shifting(#[serde(skip_serializing_if = "Option::is_none")] Option<u8>, u8);

#[derive(Serialize, Contract)]
enum Format {
    #[contract(unstable)]
    Csv,
}

fn main() {}
