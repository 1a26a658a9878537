//! What JSON Schema can say beyond the labelled cases, each with a near miss.

use serde_json::{Value, json};
use tablepro_contract::Direction::{self, Input, Output};
use tablepro_contract::report::Report;
use tablepro_contract::rules::Verdict::{self, Breaking, Compatible, Undecided};

use crate::{assert_witnesses_are_real, compare, holding, tool};

#[track_caller]
fn assert_verdict(direction: Direction, old: &Value, new: &Value, verdict: Verdict) -> Report {
    let (old, new) = (tool(direction, &holding(old)), tool(direction, &holding(new)));
    let report = compare(old.clone(), new.clone());
    assert_eq!(report.verdict(), verdict, "{report:#?}");
    assert_witnesses_are_real(&report, &old, &new);
    report
}

/// Going from `wide` to `narrow` breaks an input, with a witness, and going back does not. For an output it is reversed.
#[track_caller]
fn assert_narrower(narrow: Value, wide: Value) {
    assert!(assert_verdict(Input, &wide, &narrow, Breaking).changes[0].witness.is_some(), "no witness");
    assert!(!assert_verdict(Input, &narrow, &wide, Compatible).changes.is_empty(), "not reported");
    assert_verdict(Output, &narrow, &wide, Breaking);
    assert_verdict(Output, &wide, &narrow, Compatible);
}

#[track_caller]
fn assert_same(one: Value, other: Value) {
    for (direction, old, new) in [(Input, &one, &other), (Input, &other, &one), (Output, &one, &other)] {
        let report = assert_verdict(direction, old, new, Compatible);
        assert!(report.changes.is_empty(), "{report:#?}");
    }
}

fn matching(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": pattern })
}

fn with(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

fn pair() -> Value {
    json!({ "type": "object", "properties": { "a": { "type": "string" }, "b": { "type": "string" } } })
}

#[test]
fn patterns_are_compared_by_the_strings_that_they_match() {
    assert_same(matching(r"^\d{2,3}$"), matching("^[0-9][0-9][0-9]?$"));
    assert_same(matching(r"^[\w-.]+\/$"), matching("^[A-Za-z0-9_.-]+/$"));
    assert_same(matching("^(a|b)$"), json!({ "enum": ["a", "b"] }));
    assert_narrower(matching("^ab$"), matching("ab"));
    assert_narrower(matching(r"\bcat\b"), matching("cat"));
    assert_narrower(matching("^[a-z]+$"), matching(r"^\p{L}+$"));
}

#[test]
fn patterns_lengths_and_formats_bear_on_each_other() {
    assert_narrower(matching("^[a-z]{1,5}$"), json!({ "type": "string", "minLength": 1, "maxLength": 5 }));
    assert_narrower(json!({ "type": "string", "format": "uuid" }), json!({ "type": "string", "maxLength": 36 }));
    assert_narrower(json!({ "type": "string", "format": "date" }), matching("^[0-9-]+$"));
    assert_narrower(json!({ "enum": ["2024-05-17"] }), json!({ "type": "string", "format": "date" }));
    assert_narrower(
        with(matching("^a+$"), json!({ "maxLength": 9000 })),
        with(matching("^[ab]+$"), json!({ "maxLength": 9000 })),
    );
    assert_verdict(
        Input,
        &json!({ "type": "string" }),
        &json!({ "type": "string", "format": "house-style" }),
        Breaking,
    );
}

#[test]
fn a_pattern_that_is_not_regular_is_decided_only_where_that_is_certain() {
    assert_verdict(Input, &matching("^(?!a)[a-z]+$"), &matching("^[a-z]*$"), Compatible);
    assert_verdict(Input, &json!({ "type": "string" }), &matching("^(?!a)[a-z]+$"), Breaking);
    assert_verdict(Input, &matching("^(?!a)[a-z]+$"), &matching("^(?!b)[a-z]+$"), Undecided);
    assert_verdict(Input, &matching(r"^(a+)\1$"), &matching(r"^(a*)\1$"), Undecided);
}

#[test]
fn steps_and_excluded_values_are_decided() {
    assert_narrower(json!({ "type": "number", "multipleOf": 0.5 }), json!({ "type": "number", "multipleOf": 0.25 }));
    assert_narrower(
        json!({ "type": "string", "not": { "enum": ["a", "b"] } }),
        json!({ "type": "string", "not": { "const": "a" } }),
    );
    assert_same(
        json!({ "type": "integer", "minimum": 0, "not": { "const": 0 } }),
        json!({ "type": "integer", "minimum": 1 }),
    );
    assert_same(
        json!({ "type": "integer", "minimum": 1, "maximum": 3 }),
        json!({ "type": "integer", "enum": [3, 2, 1] }),
    );
    assert_same(json!({ "type": "boolean" }), json!({ "enum": [true, false] }));
    assert_same(json!({ "anyOf": [{ "not": {} }, { "type": "string" }] }), json!({ "type": "string" }));
}

#[test]
fn integer_and_number_are_two_types_unless_both_are_named() {
    assert_same(json!({ "type": ["integer", "number"] }), json!({ "type": "number" }));
    assert_verdict(
        Input,
        &json!({ "type": "integer" }),
        &json!({ "anyOf": [{ "type": "integer" }, { "type": "number" }] }),
        Compatible,
    );
    assert_verdict(Input, &json!({ "type": ["integer", "null"] }), &json!({ "type": ["number", "null"] }), Breaking);
    assert_verdict(
        Input,
        &json!({ "type": "integer", "enum": [1, 2] }),
        &json!({ "type": "number", "enum": [1, 2] }),
        Breaking,
    );
}

#[test]
fn conditions_between_fields_are_seen() {
    assert_narrower(with(pair(), json!({ "dependentRequired": { "a": ["b"] } })), pair());
    assert_narrower(with(pair(), json!({ "if": { "required": ["a"] }, "then": { "required": ["b"] } })), pair());
    assert_narrower(with(pair(), json!({ "not": { "required": ["a", "b"] } })), pair());
    assert_narrower(with(pair(), json!({ "anyOf": [{ "required": ["a"] }, { "required": ["b"] }] })), pair());
    assert_narrower(json!({ "type": "array", "contains": { "const": 1 } }), json!({ "type": "array" }));
}

#[test]
fn a_condition_on_a_new_field_binds_no_old_call() {
    let old = json!({ "type": "object", "properties": { "a": { "type": "string" } } });
    assert_verdict(Input, &old, &with(pair(), json!({ "dependentRequired": { "b": ["a"] } })), Compatible);
    assert_verdict(
        Input,
        &old,
        &with(pair(), json!({ "dependentSchemas": { "b": { "required": ["a"] } } })),
        Compatible,
    );
    let either = with(pair(), json!({ "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] }));
    assert_verdict(Input, &with(old, json!({ "required": ["a"] })), &either, Compatible);
}

#[test]
fn a_value_that_fits_two_branches_of_a_one_of_is_no_witness() {
    let with = |kind| json!({ "oneOf": [pair(), { "type": "object", "properties": { "c": { "type": kind } }, "required": ["c"] }] });
    let (old, new) = (tool(Output, &holding(&with("string"))), tool(Output, &holding(&with("integer"))));
    assert_eq!(assert_witnesses_are_real(&compare(old.clone(), new.clone()), &old, &new), 0);
}

#[test]
fn listing_a_boolean_in_a_second_branch_of_a_one_of_refuses_it() {
    let twice = json!({ "oneOf": [{ "enum": [true, false] }, { "type": "boolean" }] });
    assert_verdict(Input, &json!({ "type": "boolean" }), &twice, Breaking);
}

#[test]
fn a_changed_constraint_that_cannot_be_decided_is_reported_as_such() {
    let keyed =
        |length| json!({ "type": "object", "patternProperties": { "^x": { "maxLength": length }, "^y": true } });
    let report = assert_verdict(Input, &keyed(5), &keyed(3), Undecided);
    assert_eq!(report.changes[0].sentence, "parameter `v` has a new or changed `patternProperties` constraint");
    assert_same(keyed(5), with(keyed(5), json!({ "description": "Only prose differs." })));
}

#[test]
fn an_object_with_an_enum_of_operations_may_become_a_union_of_them() {
    let operation = |op: Value| json!({ "type": "object", "properties": { "op": op, "id": { "type": "string" } }, "required": ["op"] });
    let union =
        |ops: &[&str]| json!({ "oneOf": Vec::from_iter(ops.iter().map(|op| operation(json!({ "const": op })))) });
    let plain = operation(json!({ "enum": ["get", "put", "cut"] }));
    assert_narrower(plain.clone(), union(&["get", "put", "cut", "list"]));
    assert_narrower(union(&["get", "put"]), plain);
}

#[test]
fn a_struct_may_become_a_map_but_not_just_lose_its_fields() {
    assert_verdict(
        Input,
        &pair(),
        &json!({ "type": "object", "additionalProperties": { "type": "string" } }),
        Compatible,
    );
    assert_verdict(
        Input,
        &pair(),
        &json!({ "type": "object", "additionalProperties": { "type": "integer" } }),
        Breaking,
    );
    assert_verdict(Input, &pair(), &json!({ "type": "object", "properties": {} }), Breaking);
    assert_verdict(
        Output,
        &pair(),
        &json!({ "type": "object", "additionalProperties": { "type": "string" } }),
        Breaking,
    );
}

#[test]
fn prompts_and_resources_are_under_contract() {
    let catalog = |required, query: &str| {
        json!({
            "prompts": [{ "name": "p", "arguments": [{ "name": "topic", "required": required }] }],
            "resourceTemplates": [{ "name": "r", "uriTemplate": format!("db://{{table}}{{?{query}}}") }],
        })
    };
    assert_eq!(compare(catalog(true, "a"), catalog(false, "a,b")).verdict(), Compatible);
    let report = compare(catalog(false, "a,b"), catalog(true, "a"));
    let sentences: Vec<_> = report.changes.iter().map(|change| &change.sentence).collect();
    assert_eq!(sentences, ["parameter `b` was removed", "parameter `topic` is now required"]);
}

#[test]
fn likely_renames_are_suggested() {
    let taking = |name: &str, key: &str, value: &str| json!({ "name": name, "inputSchema": { "properties": { key: { "type": "integer" }, "state": { "enum": [value, "x"] } } } });
    let old = json!([taking("list", "per_page", "open"), taking("run_query", "n", "a"), taking("zap", "z", "a")]);
    let new = json!([taking("list", "perPage", "OPEN"), taking("execute_query", "n", "a"), taking("other", "o", "a")]);
    let report = compare(old, new);
    let renames: Vec<_> = report.changes.iter().filter_map(|change| change.renamed_to.as_deref()).collect();
    assert_eq!(renames, ["perPage", "OPEN", "execute_query"]);
}

#[test]
fn every_type_with_empty_keywords_is_any_value() {
    let every_type = json!({ "anyOf": [
        { "type": ["string", "number", "boolean", "null"] },
        { "type": "array", "items": {} },
        { "type": "object", "properties": {}, "additionalProperties": true },
    ] });
    assert_same(json!({}), every_type);
    assert_verdict(Input, &json!({}), &json!({ "items": { "type": "string" } }), Breaking);
}

#[test]
fn limits_that_refuse_nothing_leave_any_value() {
    for vacuous in
        [json!({ "minLength": 0 }), json!({ "minItems": 0, "uniqueItems": false }), json!({ "required": [] })]
    {
        assert_same(json!({}), vacuous);
    }
    let itself = json!({ "$ref": "#/properties/v" });
    let types = ["string", "number", "boolean", "null", "array", "object"];
    assert_same(json!({}), json!({ "type": types, "items": itself, "additionalProperties": itself }));
    assert_same(json!({}), json!({ "anyOf": [{}, { "type": "null" }] }));
    assert_narrower(json!({ "minLength": 1 }), json!({}));
}

#[test]
fn an_input_that_tablepro_lists_as_every_type_is_any_value() {
    fn every_type(arrays: u8) -> Value {
        let mut forms = Vec::from(["string", "number", "boolean", "null"].map(|kind| json!({ "type": kind })));
        forms.push(json!({ "type": "object", "properties": {} }));
        forms.extend(arrays.checked_sub(1).map(|arrays| json!({ "type": "array", "items": every_type(arrays) })));
        json!({ "anyOf": forms })
    }
    assert!(assert_verdict(Input, &json!({}), &every_type(2), Compatible).changes.is_empty());
    assert_verdict(Input, &every_type(2), &every_type(1), Breaking);
    assert_verdict(Output, &every_type(2), &json!({}), Breaking);
}

#[test]
fn a_change_between_any_value_and_a_union_is_told_once_and_whole() {
    let (any, union) = (json!({}), json!({ "type": ["string", "array", "object"] }));
    assert_narrower(union.clone(), any.clone());
    let sentences = |old, new, verdict| {
        Vec::from_iter(assert_verdict(Input, old, new, verdict).changes.into_iter().map(|change| change.sentence))
    };
    assert_eq!(
        sentences(&any, &union, Breaking),
        ["parameter `v` was any value, and is now a string, an array or a map"]
    );
    assert_eq!(
        sentences(&union, &any, Compatible),
        ["parameter `v` was a string, an array or a map, and is now any value"]
    );
}

#[test]
fn unevaluated_keywords_see_into_their_own_schema_and_not_beside_it() {
    let short = json!({ "type": "string", "maxLength": 1 });
    let texts = json!({ "type": "array", "items": { "type": "string" } });
    assert_narrower(json!({ "allOf": [texts, { "unevaluatedItems": short }] }), texts.clone());
    assert_same(json!({ "allOf": [texts], "unevaluatedItems": short }), texts);
    let tuple = json!({ "type": "array", "prefixItems": [{ "type": "string" }], "maxItems": 1 });
    assert_narrower(json!({ "allOf": [tuple, { "unevaluatedItems": short }] }), tuple.clone());
    assert_same(json!({ "allOf": [tuple], "unevaluatedItems": short }), tuple);

    let map = json!({ "type": "object", "additionalProperties": { "type": "string" } });
    assert_narrower(json!({ "allOf": [map, { "unevaluatedProperties": short }] }), map.clone());
    assert_same(json!({ "allOf": [map], "unevaluatedProperties": short }), map);
    assert_verdict(Input, &pair(), &json!({ "allOf": [pair(), { "unevaluatedProperties": short }] }), Breaking);
    assert_verdict(Input, &pair(), &json!({ "allOf": [pair(), { "unevaluatedProperties": false }] }), Breaking);
    assert_same(json!({ "allOf": [pair()], "unevaluatedProperties": false }), pair());
    let keyed = json!({ "type": "object", "required": ["k"] });
    assert_verdict(Input, &keyed, &with(keyed.clone(), json!({ "unevaluatedProperties": short })), Breaking);

    let marked = json!({ "type": "array", "contains": { "const": 1 } });
    assert_verdict(Input, &marked, &with(marked.clone(), json!({ "unevaluatedItems": short })), Undecided);
}

#[test]
fn a_bound_between_two_floats_is_kept_exact() {
    let number = |keyword: &str, bound: i64| json!({ "type": "number", keyword: bound });
    let verdicts = |narrow: Value, wide: Value| {
        assert_verdict(Input, &wide, &narrow, Breaking);
        assert_verdict(Output, &narrow, &wide, Breaking);
        assert!(!assert_verdict(Input, &narrow, &wide, Compatible).changes.is_empty(), "not reported");
    };
    for bound in (1 << 53..).take(4).chain([i64::MAX - 1]) {
        verdicts(number("maximum", bound), number("maximum", bound + 1));
        verdicts(number("minimum", -bound), number("minimum", -bound - 1));
        verdicts(number("exclusiveMaximum", bound), number("maximum", bound));
        assert_verdict(Input, &number("const", bound), &number("const", bound + 1), Breaking);
    }
    assert_narrower(number("maximum", 100), number("maximum", i64::MAX));
    verdicts(json!({ "type": "integer", "exclusiveMaximum": 1e19 }), json!({ "type": "integer", "maximum": 1e19 }));
}
