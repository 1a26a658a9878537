use tablepro_runtime::prelude::*;

catalog!(lock = "empty.lock");

// rustc prints a hash of the module's name, and trybuild numbers the crates.
mod tools {
    use super::*;

    #[tool(deprecated_by = nowhere)]
    fn missing() {}

    #[tool(deprecated_by = itself)]
    fn itself() {}

    #[tool(deprecated_by = "find")]
    fn quoted() {}

    fn helper() {}

    #[tool(deprecated_by = helper)]
    fn not_a_tool() {}

    #[tool]
    fn parameters(#[arg(deprecated_by = limt)] _count: u8, _limit: u8, #[arg(deprecated_by = _own)] _own: u8) {}
}

fn main() {}
