//! The rules as the compiler runs them, each with a near miss.

use serde_json::json;
use tablepro_contract::report::{Change, drift};
use tablepro_contract::rules::{Changes, Finding, Slot, Verdict, compare};
use tablepro_contract::{
    Announcement, Count, DefaultValue, Direction, Graph, Head, Hints, Item, ItemBuf, Kind, Life, Literal, Node, Object,
    Opaque, Output, Part, Parts, Text, lower,
};

use crate::graphs::{Builder, alias, giving, optional, taking};

/// Each finding as `rule path`, after a `!` if it is not compatible.
fn found(old: &ItemBuf, new: &ItemBuf) -> Vec<String> {
    let changes = Changes::new(old.item(), new.item());
    let comparison = changes.comparison();
    let line = |finding: &Finding| {
        let mark = if finding.verdict == Verdict::Compatible { "" } else { "!" };
        format!("{mark}{} {}", finding.rule.id(), comparison.path(finding.place))
    };
    comparison.findings.iter().map(line).collect()
}

fn with_fields<const N: usize>(fields: impl FnOnce(&mut Builder) -> [Part; N]) -> ItemBuf {
    taking(|builder| {
        let fields = fields(builder);
        builder.object(fields)
    })
}

#[test]
fn a_rename_that_keeps_the_old_name_as_an_alias_is_compatible() {
    let old = with_fields(|b| [b.text("q")]);
    let aliased = with_fields(|b| [b.text("query"), alias("q", b.text("query"))]);
    let renamed = with_fields(|b| [b.text("query")]);
    assert_eq!(found(&old, &aliased), ["field-added input.query"]);
    assert_eq!(found(&aliased, &renamed), ["!alias-removed input.q"]);
    assert_eq!(found(&old, &renamed), ["!field-removed input.q", "!required-field-added input.query"]);
    assert_eq!(found(&aliased, &aliased), [] as [&str; 0]);
}

#[test]
fn an_alias_may_not_change_its_meaning_or_merge_two_fields() {
    let of = |primary| with_fields(|b| [b.text("a"), b.text("b"), alias("x", b.text(primary))]);
    assert_eq!(found(&of("a"), &of("b")), ["!alias-moved input.x"]);
    let merged = with_fields(|b| [b.text("a"), alias("b", b.text("a"))]);
    assert_eq!(found(&with_fields(|b| [b.text("a"), b.text("b")]), &merged), ["!alias-moved input.b"]);
}

#[test]
fn a_change_under_an_alias_is_reported_once() {
    let up_to = |max| with_fields(|b| [b.integer("n", max), alias("count", b.integer("n", max))]);
    assert_eq!(found(&up_to(9), &up_to(5)), ["!range-narrowed input.n"]);
}

#[test]
fn a_renamed_value_may_keep_its_old_spelling() {
    let of = |values: &[(&'static str, Option<&'static str>)]| {
        with_fields(|b| {
            let values: Vec<_> =
                values.iter().map(|(name, alias_of)| Part { alias_of: *alias_of, ..b.value(name) }).collect();
            [Part::new("mode", b.union(values))]
        })
    };
    let (old, aliased) =
        (of(&[("quick", None), ("safe", None)]), of(&[("fast", None), ("quick", Some("fast")), ("safe", None)]));
    assert_eq!(found(&old, &aliased), ["variant-added input.mode(fast)"]);
    assert_eq!(found(&aliased, &of(&[("fast", None), ("safe", None)])), ["!alias-removed input.mode(quick)"]);
}

#[test]
fn dropping_the_catch_all_of_a_tagged_enum_is_a_break() {
    let with = |catch_all: bool| {
        taking(|b| {
            let (known, any) = (Part { name: "op", ..b.value("unknown") }, b.text("op"));
            let known = Part::new("unknown", b.object([known]));
            let other = Part { node: b.object([any]), ..alias("", known) };
            b.union([known].into_iter().chain(catch_all.then_some(other)))
        })
    };
    assert_eq!(found(&with(true), &with(true)), [] as [&str; 0]);
    assert_eq!(found(&with(true), &with(false)), ["!type-narrowed input(unknown).op"]);
}

#[test]
fn a_default_may_not_change_but_a_computed_one_waits_for_run_time() {
    let with = |default| with_fields(|b| [Part { default, ..optional(b.integer("n", 99)) }]);
    let [none, five] = [Literal::Null, Literal::Integer(5)].map(|value| with(DefaultValue::Known(value)));
    assert_eq!(found(&none, &five), ["!default-changed input.n"]);
    assert_eq!(found(&none, &with(DefaultValue::None)), [] as [&str; 0]);
    assert_eq!(found(&five, &with(DefaultValue::Computed(|| None))), [] as [&str; 0]);
}

#[test]
fn an_unstable_field_is_no_promise_and_a_promise_cannot_become_unstable() {
    let with = |unstable, max| {
        giving(|b| {
            let field = Part { life: Life { unstable, ..Life::NONE }, ..b.integer("ms", max) };
            b.object([field])
        })
    };
    assert_eq!(found(&with(true, 9), &with(true, 99)), [] as [&str; 0]);
    assert_eq!(found(&with(true, 9), &with(false, 99)), ["field-added output.ms"]);
    assert_eq!(found(&with(false, 9), &with(true, 9)), ["!field-removed output.ms"]);
}

#[test]
fn to_the_compiler_a_pattern_may_only_be_dropped_from_an_input() {
    let with = |pattern| with_fields(|b| [b.part("s", Node::Text(Text { pattern, ..Text::ANY }))]);
    assert_eq!(found(&with(Some("^a$")), &with(Some("^[ab]$"))), ["!pattern-narrowed input.s"]);
    assert_eq!(found(&with(Some("^a$")), &with(None)), ["pattern-widened input.s"]);
}

#[test]
fn a_result_may_gain_structure_but_not_lose_it() {
    let kinds = [Output::Nothing, Output::Content, Output::Text, Output::Structured(0)].map(|output| {
        let mut item = with_fields(|_| []);
        item.head.output = output;
        item
    });
    for (less, more) in (0..4).flat_map(|more| (0..more).map(move |less| (less, more))) {
        assert_eq!(found(&kinds[less], &kinds[more]), ["result-kind-changed output"]);
        assert_eq!(found(&kinds[more], &kinds[less]), ["!result-kind-changed output"]);
    }
}

#[test]
fn error_codes_and_examples_may_be_added_but_not_changed_or_removed() {
    let with = |names: &[(&'static str, i128)]| {
        let mut item = with_fields(|_| []);
        let parts: Vec<_> = names
            .iter()
            .map(|(name, code)| Part::new(name, item.graph.push(Node::Literal(Literal::Integer(*code)))))
            .collect();
        item.head.errors = item.graph.push_parts(parts);
        item.head.examples = item.head.errors;
        item
    };
    let changes = found(&with(&[("A", 1), ("B", 2), ("C", 3)]), &with(&[("B", 5), ("C", 3), ("D", 4)]));
    assert_eq!(changes[..3], ["!error-removed errors.A", "!error-changed errors.B", "error-added errors.D"]);
    assert_eq!(
        changes[3..],
        ["!example-removed examples.A", "!example-changed examples.B", "example-added examples.D"]
    );
}

#[test]
fn gating_a_field_on_a_feature_breaks_and_freeing_it_does_not() {
    let with = |feature| with_fields(|b| [Part { life: Life { feature, ..Life::NONE }, ..b.text("a") }]);
    assert_eq!(found(&with(None), &with(Some("x"))), ["!feature-required input.a"]);
    assert_eq!(found(&with(Some("x")), &with(None)), ["feature-dropped input.a"]);
}

#[test]
fn an_untagged_variant_may_not_swallow_the_calls_of_a_later_one() {
    let of = |order: &[&[&'static str]]| {
        taking(|b| {
            let variant = |names: &&[&'static str]| {
                let fields: Vec<_> = names.iter().map(|name| b.text(name)).collect();
                Part::new("", b.object(fields))
            };
            let variants: Vec<_> = order.iter().map(variant).collect();
            b.union(variants)
        })
    };
    let old = of(&[&["id", "name"], &["url"]]);
    assert_eq!(found(&old, &of(&[&["id", "name"], &["url"], &["id"]])), ["variant-added input"]);
    assert_eq!(
        found(&old, &of(&[&["id"], &["id", "name"], &["url"]])),
        ["!variant-shadowed input", "variant-added input"]
    );
}

#[test]
fn a_shared_type_is_judged_once_under_a_declared_break_and_once_outside_it() {
    let with = |max| {
        with_fields(|b| {
            let field = b.integer("n", max);
            let (shared, will_break) = (b.object([field]), Some(Announcement { note: "n shrinks", released: None }));
            [
                Part { life: Life { will_break, ..Life::NONE }, ..Part::new("a", shared) },
                Part::new("b", shared),
                Part::new("c", shared),
            ]
        })
    };
    let (old, new) = (with(9), with(5));
    assert_eq!(found(&old, &new), ["!range-narrowed input.a.n", "!range-narrowed input.b.n"]);
    let changes = Changes::new(old.item(), new.item());
    let declared =
        changes.comparison().findings.iter().map(|finding| finding.will_break.map(|id| old.graph.parts[id].name));
    assert_eq!(Vec::from_iter(declared), [Some("a"), None]);
}

#[test]
fn an_opaque_type_is_skipped_until_it_is_expanded() {
    let opaque = |schema| {
        giving(|b| {
            let variants = [b.part("", Node::Opaque(Opaque::Recorded(schema))), b.part("", Node::Null)];
            let field = Part::new("v", b.union(variants));
            b.object([field])
        })
    };
    let (two, three) = (opaque(r#"{"enum":["a","b"]}"#), opaque(r#"{"enum":["a","b","c"]}"#));
    assert_eq!(found(&two, &three), [] as [&str; 0]);
    assert_eq!(found(&lower::expand(&two), &lower::expand(&two)), [] as [&str; 0]);
    assert_eq!(found(&lower::expand(&two), &lower::expand(&three)), ["!variant-added output.v(c)"]);
    let typed = with_fields(|b| [b.text("v")]);
    assert_eq!(
        found(&typed, &with_fields(|b| [b.part("v", Node::Opaque(Opaque::Recorded("{}")))])),
        ["!made-opaque input.v"]
    );
}

#[test]
fn a_removed_parameter_of_a_rust_tool_has_a_witness() {
    let (old, new) = (with_fields(|b| [b.text("q"), optional(b.integer("n", 9))]), with_fields(|b| [b.text("q")]));
    let changes = Change::all(&Changes::new(old.item(), new.item()).comparison());
    assert_eq!(changes[0].witness.as_ref().unwrap().value, json!({ "q": "a", "n": 1 }));
}

#[test]
fn drift_between_a_shape_and_its_schema_is_named_by_path() {
    let item = with_fields(|b| [optional(b.integer("n", 255)), alias("count", optional(b.integer("n", 255)))]);
    let schema = |format| json!({ "type": "object", "properties": { "n": { "type": ["integer", "null"], "format": format, "default": 3 } } });
    assert_eq!(drift(item.item(), Direction::Input, &schema("uint8")), Ok(()));
    assert!(drift(item.item(), Direction::Input, &schema("uint16")).unwrap_err().starts_with("at `input.n`"));
}

/// A list that holds itself, with the first `fields` of its two fields.
const fn recursive(fields: usize) -> Item<'static> {
    const fn nodes(end: usize) -> [Node; 2] {
        [Node::Object(Object { fields: Parts { start: 0, end }, entries: None, length: Count::ANY }), Node::Bool]
    }
    const PARTS: &[Part] = &[Part { required: false, ..Part::new("next", 0) }, Part::new("done", 1)];
    let nodes: &[Node] = if fields == 2 { &const { nodes(2) } } else { &const { nodes(1) } };
    let (hints, life, errors, examples) = (Hints::CAUTIOUS, Life::NONE, Parts::NONE, Parts::NONE);
    let head = Head {
        kind: Kind::Tool,
        name: "t",
        hints,
        mime_type: None,
        life,
        input: 0,
        output: Output::Structured(0),
        errors,
        examples,
    };
    Item { head, graph: Graph { nodes, parts: PARTS } }
}

#[test]
fn the_rules_run_in_const_evaluation_and_say_when_they_lack_room() {
    const fn findings<const SLOTS: usize>() -> Option<usize> {
        match compare(recursive(2), recursive(1), &mut [Slot::EMPTY; SLOTS], &mut [Finding::EMPTY; 4]) {
            Some(comparison) => Some(comparison.findings.len()),
            None => None,
        }
    }
    assert_eq!(const { [findings::<16>(), findings::<4>(), findings::<0>()] }, [Some(2), None, None]);
}
