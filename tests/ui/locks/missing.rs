use tablepro_runtime::prelude::*;

catalog!(lock = "missing.lock");

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
