use tablepro_runtime::prelude::*;

#[tool]
fn find() {}

fn main() {}
