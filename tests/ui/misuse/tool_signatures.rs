use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool]
struct NotAFunction;

#[tool]
fn generic<T>(_value: T) {}

#[tool]
unsafe fn unchecked() {}

#[tool]
fn borrowed(_text: &str, _bytes: &[u8]) {}

#[tool]
fn hidden(_input: impl Into<String>) -> impl ToString {
    ""
}

#[tool]
fn nameless((_x, _y): (u8, u8)) {}

struct Shelf;

impl Shelf {
    #[tool]
    fn method(&self) {}
}

fn main() {}
