//! Each item of `released.rs`, broken in the way that its name says.
#![allow(dead_code, unused_variables)]

use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn new_name() {}

#[cfg(any())]
#[tool]
fn gated_without_a_word() {}

#[tool(feature = "extra")]
fn newly_gated() {}

#[tool(destructive = false)]
fn read_only_lost() {}

#[tool(idempotent = false)]
fn idempotent_lost() {}

#[tool]
fn destructive_gained() {}

#[tool(open_world)]
fn open_world_gained() {}

#[tool]
fn text_dropped() {}

#[derive(Debug, thiserror::Error, ToolError)]
enum Lookup {
    #[error("no")]
    Missing,
    #[error("busy")]
    Busy,
}

#[tool]
fn error_removed() -> Result<(), Lookup> {
    Ok(())
}

#[derive(Debug, thiserror::Error, ToolError)]
#[error("no")]
#[contract(rpc_code = -32007)]
struct Denied;

#[tool]
fn error_carrier_changed() -> Result<(), Denied> {
    Ok(())
}

#[tool(example(arguments = {"a": 1}, result = 1))]
fn example_changed(a: u8) -> u8 {
    Default::default()
}

#[tool]
fn example_dropped() -> bool {
    Default::default()
}

#[resource("shop://titles/{isbn}")]
fn book(isbn: String) -> String {
    isbn
}

#[prompt]
fn review(title: String, tone: String) -> String {
    title
}

fn main() {}
