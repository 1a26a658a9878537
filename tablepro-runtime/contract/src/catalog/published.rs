//! What a lock knows and a listing of the same server cannot say, so that the two compare clean.
//!
//! A published schema is made plain enough for every client, and a resource or a prompt has no schema at all.

use std::collections::BTreeMap;

use crate::report::blind_spots::{declares_nothing, is_blind_spot};
use crate::rules::view::{At, EVERY_KIND, NULL, Side, Variant};
use crate::rules::{Aspect, Comparison, Finding, Rule};
use crate::values::formats;
use crate::{Count, DefaultValue, Direction, ItemBuf, Kind, Literal, Node, Object, Output, Part};

/// Folds a lock's union of operations into one object, as a listing does, unless the listing has a union too.
pub(super) fn fold_operations(items: &mut [ItemBuf; 2], typed: Side) {
    let [is_union, listing_is_union] = [typed, 1 - typed].map(|side| root(&items[side]).is_union());
    if !is_union || listing_is_union {
        return;
    }
    let (mut operations, mut uses) = (0, BTreeMap::<&str, Vec<Part>>::new());
    for Variant { at, .. } in root(&items[typed]).variants() {
        let Node::Object(object) = at.base() else { continue };
        operations += 1;
        at.graph.slice(object.fields).iter().for_each(|field| uses.entry(field.name).or_default().push(*field));
    }

    let ItemBuf { head, graph } = &mut items[typed];
    let mut fields = Vec::new();
    for uses in uses.into_values() {
        let values = uses.iter().flat_map(|field| At::new(graph.graph(), field.node).variants());
        let values: Vec<_> = values
            .map(|value| match value.at.value() {
                Some(Literal::Text(text)) => Part::new(text, value.at.id),
                _ => Part::new(value.name, value.at.id),
            })
            .collect();
        let values = graph.push_parts(values);
        let default = |field: &Part| if let DefaultValue::Known(value) = field.default { value } else { Literal::Null };
        let has_one_default = uses.iter().all(|field| default(field).same_as(default(&uses[0])));
        fields.push(Part {
            node: if uses.len() == 1 { uses[0].node } else { graph.push(Node::Union(values)) },
            required: uses.len() == operations && uses.iter().all(|field| field.required),
            default: if has_one_default { uses[0].default } else { DefaultValue::None },
            groups: 0,
            ..uses[0]
        });
    }
    let fields = graph.push_parts(fields);
    head.input = graph.push(Node::Object(Object { fields, entries: None, length: Count::ANY }));
}

fn root(item: &ItemBuf) -> At<'_> {
    At::new(item.graph.graph(), item.head.input)
}

/// Whether a finding between the lock on the side `typed` and a listing only shows what the listing leaves out.
pub(super) fn is_unpublished(comparison: &Comparison<'_>, finding: &Finding, typed: Side) -> bool {
    let (index, heads) = (finding.place.0, [comparison.old.head, comparison.new.head]);
    let is_about_presence = matches!(
        finding.rule,
        Rule::FieldAdded | Rule::RequiredFieldAdded | Rule::FieldRemoved | Rule::MadeRequired | Rule::MadeOptional
    );
    let (own, listed) = (comparison.at(index, typed), comparison.at(index, 1 - typed));
    match (heads[typed].kind, finding.rule) {
        // A template's variables are part of its name; only those of its query may come and go.
        (Kind::Resource | Kind::UrlAction, _) => {
            let part = comparison.step(index).parts[typed].map(|id| own.graph.parts[id].name);
            let name = heads[typed].name;
            let query = &name[heads[typed].key().1.len()..];
            !matches!(finding.rule, Rule::FieldAdded | Rule::FieldRemoved)
                || part.is_some_and(|part| !query.contains(part))
        }
        (Kind::Prompt, _) => !is_about_presence,
        (_, Rule::ResultKindChanged) => !heads.iter().any(|head| matches!(head.output, Output::Structured(_))),
        (_, Rule::Narrowed(Aspect::Format) | Rule::Widened(Aspect::Format)) if matches!(own.base(), Node::Text(text) if text.format.is_some_and(|format| formats::find(format).is_none())) => {
            true
        }
        (_, Rule::Narrowed(Aspect::Range) | Rule::Widened(Aspect::Range)) if are_one_range(own, listed) => true,
        _ => {
            is_blind_spot(comparison, finding, typed)
                || finding.direction.is_some()
                    && comparison
                        .ancestors(index)
                        .skip(usize::from(is_about_presence))
                        .any(|index| is_simplified(comparison, index, typed))
        }
    }
}

/// A listing leaves out the bounds that only a 64-bit type sets, and gives an exclusive bound as an inclusive one.
fn are_one_range(own: At<'_>, listed: At<'_>) -> bool {
    match (own.base(), listed.base()) {
        (Node::Integer(own), Node::Integer(listed)) => {
            (own.min == listed.min || own.min <= i64::MIN.into() && listed.min < own.min)
                && (own.max == listed.max || own.max >= i64::MAX.into() && listed.max > own.max)
        }
        (Node::Number(own), Node::Number(listed)) => {
            [own.min, own.min.next_down()].contains(&listed.min) && [own.max, own.max.next_up()].contains(&listed.max)
        }
        _ => false,
    }
}

/// Whether a listing gives a whole type in a plainer form: a tuple as a list, any value as a union of the JSON types,
/// or a recursive input as just an object.
fn is_simplified(comparison: &Comparison<'_>, index: usize, typed: Side) -> bool {
    let (step, own, listed) = (comparison.step(index), comparison.at(index, typed), comparison.at(index, 1 - typed));
    let is_input = step.direction == Some(Direction::Input);
    let recurs = || comparison.ancestors(index).skip(1).any(|above| comparison.step(above).nodes[typed] == own.id);
    match (own.base(), listed.base()) {
        (Node::List(own), Node::List(listed)) if !own.positions.is_empty() => listed.positions.is_empty(),
        (Node::Any, _) => is_input && listed.kinds() | NULL == EVERY_KIND,
        _ => is_input && listed.variants().any(|variant| declares_nothing(variant.at)) && recurs(),
    }
}
