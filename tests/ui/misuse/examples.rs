use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool(example(arguments = {"a": 1}))]
fn no_outcome(_a: u8) {}

#[tool(example(arguments = {a: 1}, result = null))]
fn not_json(_a: u8) {}

#[tool(example(arguments = 1, result = null))]
fn not_an_object(_a: u8) {}

#[tool(example(result = 1), example(error = "NO"))]
fn same_arguments() {}

fn main() {}
