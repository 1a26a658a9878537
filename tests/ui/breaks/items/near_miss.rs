//! Each item of `released.rs`, changed almost as in `broken.rs`, but safely.
#![allow(dead_code, unused_variables)]

use tablepro_runtime::prelude::*;

catalog!(lock = "released.lock", version = "0.4.0");

#[tool]
fn removed() {}
#[tool]
fn added() {}

#[tool(name = "renamed")]
fn new_name() {}

mod moved {
    use super::*;

    #[tool]
    fn gated_without_a_word() {}
}

#[tool(title = "Still here")]
fn newly_gated() {}

#[tool(read_only, idempotent)]
fn read_only_lost() {}

#[tool(idempotent, since = "0.1")]
fn idempotent_lost() {}

#[tool(read_only)]
fn destructive_gained() {}

#[tool(open_world = false, deprecated = "nobody needs it")]
fn open_world_gained() {}

#[tool]
fn text_dropped() -> Box<str> {
    Default::default()
}

#[derive(Debug, thiserror::Error, ToolError)]
enum Lookup {
    #[error("gone")]
    #[contract(code = "NOT_FOUND")]
    Missing,
    #[error("busy")]
    Busy,
    #[error("late")]
    Late,
}

#[tool]
fn error_removed() -> Result<(), Lookup> {
    Ok(())
}

#[derive(Debug, thiserror::Error, ToolError)]
#[error("not for you")]
struct Denied;

#[tool]
fn error_carrier_changed() -> Result<(), Denied> {
    Ok(())
}

#[tool(example(arguments = {"a": 2}, result = 0), example(result = 0, arguments = {"a": 1.0,}))]
fn example_changed(a: u8) -> u8 {
    Default::default()
}

#[tool(example(arguments = {}, result = false))]
fn example_dropped() -> bool {
    Default::default()
}

#[resource("shop://books/{isbn}{?page}")]
fn book(isbn: String, page: Option<u32>) -> String {
    isbn
}

#[prompt]
fn review(title: String, tone: Option<String>) -> String {
    title
}

#[url_action("shop://open/{isbn}")]
async fn show(isbn: String) {}
