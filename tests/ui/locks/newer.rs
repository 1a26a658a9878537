use tablepro_runtime::prelude::*;

catalog!(lock = "newer.lock");

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
