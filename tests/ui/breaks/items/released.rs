//! The release that `released.lock` records. `broken.rs` breaks each item, and `near_miss.rs` changes each safely.
#![allow(dead_code, unused_variables)]

use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn removed() {}

#[tool]
fn renamed() {}

#[tool]
fn gated_without_a_word() {}

#[tool]
fn newly_gated() {}

#[tool(read_only)]
fn read_only_lost() {}

#[tool(idempotent)]
fn idempotent_lost() {}

#[tool(destructive = false)]
fn destructive_gained() {}

#[tool(open_world = false)]
fn open_world_gained() {}

#[tool]
fn text_dropped() -> String {
    Default::default()
}

#[derive(Debug, thiserror::Error, ToolError)]
enum Lookup {
    #[error("no")]
    NotFound,
    #[error("busy")]
    Busy,
}

#[tool]
fn error_removed() -> Result<(), Lookup> {
    Ok(())
}

#[derive(Debug, thiserror::Error, ToolError)]
#[error("no")]
struct Denied;

#[tool]
fn error_carrier_changed() -> Result<(), Denied> {
    Ok(())
}

#[tool(example(arguments = {"a": 1}, result = 0))]
fn example_changed(a: u8) -> u8 {
    Default::default()
}

#[tool(example(result = false))]
fn example_dropped() -> bool {
    Default::default()
}

#[resource("shop://books/{isbn}")]
fn book(isbn: String) -> String {
    isbn
}

#[prompt]
fn review(title: String) -> String {
    title
}

#[url_action("shop://open/{isbn}")]
fn open(isbn: String) {}

fn main() -> std::process::ExitCode {
    Server::new(Catalog).run()
}
