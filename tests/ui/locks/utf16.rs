use tablepro_runtime::prelude::*;

catalog!(lock = "utf16.lock");

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
