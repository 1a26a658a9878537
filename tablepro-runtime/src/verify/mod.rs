//! What const evaluation cannot know: computed defaults, opaque types, the published schemas and the examples.
//!
//! The tests that `catalog!()` emits run these checks, and so do `contract check` and `contract release`.

mod examples;

use tablepro_contract::release::Review;
use tablepro_contract::report::{Format, drift};
use tablepro_contract::{Direction, Lock, Released, fingerprint};

pub use examples::assert_examples_hold;

use crate::Catalog;
use crate::registry::{Entry, Registry};
use crate::schema::{raw_input_schema, raw_output_schema};

/// Holds a catalog against its lock, and its published schemas against its constant shapes.
///
/// # Panics
/// If either disagrees.
#[track_caller]
pub fn assert_contract_holds(catalog: impl Catalog) {
    let registry = Registry::new(catalog).unwrap_or_else(|error| panic!("{error}"));
    assert!(!registry.report_only(), "TABLEPRO_REPORT is set, so this build skipped the contract check");
    let review = review(registry, &registry.lock());
    assert!(
        review.refused().next().is_none(),
        "breaking change\n{}",
        review.report().render(Format::Text { colour: false })
    );
    if let Err(drift) = schemas_agree(registry) {
        panic!("{drift}");
    }
}

// In a release build only a test calls these two, so inlining leaves the cost of compiling the whole check to that test.
#[cfg_attr(not(debug_assertions), inline)]
pub(crate) fn review(registry: &Registry, lock: &Lock) -> Review {
    let current =
        |entry: &Entry| Released { item: entry.undated().item, fingerprint: fingerprint(entry.definition.declaration) };
    Review::new(lock, registry.all().iter().map(current).collect(), registry.manifest().standing)
}

/// Holds the schemas that schemars gives against the constant shapes.
#[cfg_attr(not(debug_assertions), inline)]
pub(crate) fn schemas_agree(registry: &Registry) -> Result<(), String> {
    let mut faults = Vec::new();
    for entry in registry.all() {
        let schemas =
            [(Direction::Input, Some(raw_input_schema(entry))), (Direction::Output, raw_output_schema(entry))];
        for (direction, schema) in schemas {
            if let Some(Err(places)) = schema.map(|schema| drift(entry.item(), direction, schema.as_value())) {
                let head = entry.item().head;
                faults.push(format!(
                    "the schema of {} `{}` is not what goes over the wire:\n{places}",
                    head.kind.noun(),
                    head.name
                ));
            }
        }
    }
    let help = "help: make the `#[schemars]` attributes say what serde's do, or state the form with `#[schemars(with = \"Type\")]`";
    if faults.is_empty() { Ok(()) } else { Err(format!("{}\n{help}", faults.join("\n"))) }
}
