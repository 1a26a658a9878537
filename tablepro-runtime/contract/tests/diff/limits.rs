//! Schemas that would loop, explode or overflow a careless reader.

use serde_json::{Map, Value, json};
use tablepro_contract::Direction::Input;
use tablepro_contract::catalog::Catalog;
use tablepro_contract::report::Report;
use tablepro_contract::rules::Verdict;

use crate::{compare, holding, tool};

/// `levels` definitions, each made from a reference to the next, above a string of at most `length` characters.
fn chain(levels: usize, length: u64, level: impl Fn(Value) -> Value) -> Value {
    let reference = |index| json!({ "$ref": format!("#/$defs/{index}") });
    let mut definitions: Map<_, _> =
        (0..levels).map(|index| (index.to_string(), level(reference(index + 1)))).collect();
    definitions.insert(levels.to_string(), json!({ "type": "string", "maxLength": length }));
    let mut schema = holding(&reference(0));
    schema["$defs"] = definitions.into();
    tool(Input, &schema)
}

fn narrowed(levels: usize, level: impl Fn(Value) -> Value) -> Report {
    compare(chain(levels, 9, &level), chain(levels, 3, &level))
}

#[track_caller]
fn assert_refused(report: &Report, reason: &str) {
    assert_eq!((report.verdict(), report.changes[0].rule), (Verdict::Undecided, "schema-unreadable"));
    assert!(report.changes[0].sentence.contains(reason), "{}", report.changes[0].sentence);
}

#[test]
fn references_that_lead_nowhere_are_refused_by_name() {
    let to =
        |reference| compare(tool(Input, &holding(&json!(true))), tool(Input, &holding(&json!({ "$ref": reference }))));
    assert_refused(&to("#/$defs/Gone"), "in the new schema, the `$ref` to `#/$defs/Gone` points at nothing");
    assert_refused(&to("other.json#/a"), "is remote, and is not fetched");
    assert_refused(&to("#/properties/v"), "leads straight back to itself");
}

#[test]
fn an_unreadable_tool_does_not_hide_a_break_in_another() {
    let catalog = |kind, required: &[&str]| json!([{ "name": "a", "inputSchema": { "type": kind } }, { "name": "b", "inputSchema": { "required": required } }]);
    let report = compare(catalog("object", &[]), catalog("dict", &["x"]));
    assert_eq!(
        Vec::from_iter(report.changes.iter().map(|change| change.verdict)),
        [Verdict::Undecided, Verdict::Breaking]
    );
}

#[test]
fn a_type_that_doubles_at_every_level_is_compared_once() {
    let report = narrowed(
        200,
        |next| json!({ "type": "object", "properties": { "a": next, "b": next }, "required": ["a", "b"] }),
    );
    assert_eq!(report.verdict(), Verdict::Breaking);
}

#[test]
fn nested_untagged_unions_are_not_tried_in_every_combination() {
    let report = narrowed(40, |next| {
        let variant = |other: &str| json!({ "type": "object", "properties": { "next": next, other: true } });
        json!({ "anyOf": [variant("a"), variant("a"), variant("b")] })
    });
    assert_eq!(report.verdict(), Verdict::Breaking);
}

#[test]
fn combinators_that_multiply_are_refused() {
    assert_refused(&narrowed(50, |next| json!({ "anyOf": [next, next] })), "far more than its own size");
    assert_refused(&narrowed(50, |next| json!({ "allOf": [next, next] })), "far more than its own size");
    assert_refused(&narrowed(5_000, |next| json!({ "allOf": [next] })), "nest more than 128 deep");
}

#[test]
fn a_long_chain_of_types_gets_an_answer() {
    let report = narrowed(5_000, |next| json!({ "type": "array", "items": next }));
    assert_eq!(report.verdict(), Verdict::Breaking);
    assert!(report.changes[0].path.starts_with("input.…[]"));
}

#[test]
fn a_pattern_whose_automaton_explodes_is_undecided() {
    let taking = |pattern| tool(Input, &holding(&json!({ "type": "string", "pattern": pattern })));
    assert_eq!(compare(taking("^[ab]*a[ab]{40}$"), taking("^[abc]*a[ab]{40}$")).verdict(), Verdict::Undecided);
}

#[test]
fn a_huge_enum_is_matched_by_name() {
    let taking = |values: std::ops::Range<u32>| {
        tool(Input, &holding(&json!({ "enum": Vec::from_iter(values.map(|value| format!("v{value}"))) })))
    };
    assert_eq!(compare(taking(0..20_000), taking(1..30_000)).changes.len(), 10_001);
}

#[test]
fn extreme_nesting_is_refused() {
    assert_eq!(Catalog::parse("[".repeat(100_000).as_bytes()).unwrap_err(), "nests more than 128 levels deep");
}
