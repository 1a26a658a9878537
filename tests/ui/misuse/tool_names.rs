use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

#[tool(name = "books.find")]
fn dotted() {}

#[tool]
fn größe() {}

#[tool]
fn find() {}

mod other {
    use tablepro_runtime::prelude::*;

    #[tool(name = "find")]
    fn search() {}
}

fn main() {}
