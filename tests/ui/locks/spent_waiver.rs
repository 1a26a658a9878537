use tablepro_runtime::prelude::*;

catalog!(lock = "spent_waiver.lock", version = "0.4.1", waive("find" = "it leaked"));

#[tool]
fn search() {}

fn main() {
    let _ = Server::new(Catalog);
}
