//! The tests that `catalog!()` emits, for what const evaluation cannot know.

use crate::{Catalog, Server};

/// Holds computed defaults and opaque types against the lock, and the published schemas against the constant shapes.
pub fn assert_contract_holds(_: impl Catalog) {
    todo!()
}

/// Replays every example against a fresh server.
pub fn assert_examples_hold(_: impl Catalog, _: impl Fn() -> Server) {
    todo!()
}
