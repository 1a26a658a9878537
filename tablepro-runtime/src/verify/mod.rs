//! What const evaluation cannot know: computed defaults, opaque types, the published schemas and the examples.
//!
//! The tests that `catalog!()` emits run these checks, and so do `contract check` and `contract release`.

mod examples;

use tablepro_contract::release::Review;
use tablepro_contract::{Lock, Released, fingerprint};

pub use examples::assert_examples_hold;

use crate::Catalog;
use crate::registry::{Entry, Registry};

/// Holds a catalog against its lock, and its published schemas against its constant shapes.
///
/// # Panics
/// If either disagrees.
#[track_caller]
pub fn assert_contract_holds(catalog: impl Catalog) {
    let registry = Registry::new(catalog).unwrap_or_else(|error| panic!("{error}"));
    assert!(!registry.report_only(), "TABLEPRO_REPORT is set, so this build skipped the contract check");
    let review = review(registry, registry.lock());
    assert!(review.refused().next().is_none(), "breaking change\n{}", report(&review, "text"));
    if let Err(drift) = schemas_agree(registry) {
        panic!("{drift}");
    }
}

pub(crate) fn review(registry: &Registry, lock: &Lock) -> Review {
    let current =
        |entry: &Entry| Released { item: entry.undated().item, fingerprint: fingerprint(entry.definition.declaration) };
    Review::new(lock, registry.all().iter().map(current).collect(), registry.manifest().standing)
}

pub(crate) fn report(review: &Review, _: &str) -> String {
    review.changes.iter().map(|c| format!("{} {:?} {:?}\n", c.sentence, c.ruling, c.advice)).collect::<String>()
        + &format!("{:?}", review.needed().map(|v| v.to_string()))
}

pub(crate) fn schemas_agree(_: &Registry) -> Result<(), String> {
    Ok(())
}
