//! Holds a result against its declared shape.

use tablepro_contract::{Direction, Item, Output, PartId};

use super::MAX_DEPTH;
use super::checker::{Checker, Effort};
use super::cursor::Cursor;
use super::path::Path;
use super::rules::Rules;

/// The deprecated and `will_break` parts that the structured content `json` holds, or how it breaks its shape.
pub(crate) fn inspect_result(item: Item<'_>, json: &str) -> Result<Vec<PartId>, String> {
    let Output::Structured(node) = item.head.output else { return Ok(Vec::new()) };
    let mut effort = Effort::for_text(json);
    let mut checker = Checker::strict(Rules(item.graph), Direction::Output, &mut effort);
    // A result has no limit on nesting, so one too deep to finish is judged on the part that was seen.
    let _ = checker.value(node, &mut Cursor::new(json, MAX_DEPTH), &Path::Root);
    if checker.refusal.count() == 0 { Ok(checker.announced.0) } else { Err(checker.refusal.to_string()) }
}
