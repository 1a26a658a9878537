use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[derive(Deserialize, Serialize, JsonSchema)]
struct Book {
    title: String,
}

#[derive(Serialize, JsonSchema, Contract)]
struct Found {
    books: Vec<Book>,
}

#[tool]
fn takes(_book: Book) {}

#[tool]
fn gives() -> Book {
    Book { title: String::new() }
}

#[tool]
fn fails() -> Result<(), std::io::Error> {
    Ok(())
}

#[tool]
fn takes_several(#[arg(default)] _books: Vec<Book>, _count: u8) {}

fn main() {}
