use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool(readonly)]
fn misspelt() {}

#[tool(colour = "red")]
fn unknown() {}

#[tool(read_only, read_only)]
fn repeated() {}

#[tool(read_only, destructive)]
fn drop_table() {}

#[tool(read_only = "yes")]
fn hint_with_text() {}

#[tool(since = 0.4)]
fn unquoted_version() {}

#[tool(since = "soon")]
fn no_version() {}

#[tool(deprecated)]
fn no_note() {}

#[tool(will_break = " ")]
fn empty_note() {}

#[tool(timeout = "long")]
fn no_duration() {}

#[tool("find")]
fn no_word() {}

fn main() {}
