use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool]
fn range_on_text(#[arg(range(min = 1))] _a: String) {}

#[tool]
fn flattened_number(#[arg(flatten)] _a: u8) {}

#[tool]
fn mistyped_default(#[arg(default = 1.5)] _a: u8) {}

fn main() {}
