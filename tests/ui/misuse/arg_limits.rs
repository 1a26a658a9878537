use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[derive(serde::Deserialize, schemars::JsonSchema, Contract)]
struct Lower(#[schemars(pattern("^[a-z]+$"))] String);

const MANY: u8 = 200;

#[tool]
fn second_pattern(#[arg(pattern = "^.{3}$")] _a: Option<Lower>) {}

#[tool]
fn wider_format(#[arg(inner(ip))] _a: Vec<Ipv4Addr>) {}

#[tool]
fn inner_on_map(#[arg(inner(range(max = 9)))] _a: BTreeMap<String, u8>) {}

#[tool]
fn inner_range_on_text(#[arg(inner(range(max = 9)))] _a: Vec<String>) {}

#[tool]
fn written_default(#[arg(default = 0.5, range(min = 1))] _a: f32) {}

#[tool]
fn default_of_the_type(#[arg(default, range(min = 1))] _a: u8) {}

#[tool]
fn constant_default(#[arg(default = MANY, range(max = 100))] _a: u8) {}

#[tool]
fn sound(
    #[arg(pattern = "^[a-z]+$", email)] _a: Lower,
    #[arg(ipv4)] _b: IpAddr,
    #[arg(inner(inner(range(max = 9))))] _c: Option<Vec<Vec<u8>>>,
    #[arg(default, range(min = 1))] _d: Option<u8>,
    #[arg(default = MANY, range(equal = 200))] _e: u8,
) {
}

fn main() {}
