use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock", version = "next", waive("find"), waive("find" = ""), includes(other::Catalog));

fn main() {}
