use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool]
fn words(#[arg(defualt = 1)] _a: u8, #[arg] _b: u8, #[arg(flatten, default)] _c: u8) {}

#[tool]
fn limits(#[arg(range(min = 9, max = 1))] _a: u8, #[arg(range = 5)] _b: u8, #[arg(length(most = 5))] _c: String) {}

#[tool]
fn patterns(#[arg(pattern = "(?<=a)b")] _a: String, #[arg(pattern = String::new())] _b: String) {}

#[tool]
fn same_name(_a: u8, #[arg(name = "_a")] _b: u8) {}

#[tool]
fn limited_opaque(#[arg(opaque, length(max = 1))] _a: Vec<u8>) {}

#[tool]
fn limited_flattened(#[arg(flatten, length(max = 2))] _a: std::collections::BTreeMap<String, u8>) {}

fn main() {}
