use tablepro_runtime::prelude::*;

catalog!(lock = "conflicted.lock");

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
