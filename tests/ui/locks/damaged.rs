use tablepro_runtime::prelude::*;

catalog!(lock = "damaged.lock");

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
