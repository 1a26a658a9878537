//! Puts what a node expects, and what came in its place, into words that a model can act on.

use std::borrow::Cow;
use std::fmt::Display;

use tablepro_contract::{Count, Literal, Node, NodeId, Object, Text};

use super::rules::Rules;
use crate::pattern;

const LONGEST_QUOTE: usize = 64;

/// `text`, cut so that a refusal stays small whatever was sent.
pub(super) fn shorten(text: &str) -> Cow<'_, str> {
    text.char_indices().nth(LONGEST_QUOTE).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// The name that `sent` is most likely a slip for.
pub(crate) fn nearest_name<'a>(sent: &str, names: &[&'a str]) -> Option<&'a str> {
    let fold = |name: &str| shorten(name).to_lowercase().replace(['_', '-', ' '], "");
    let sent = fold(sent);
    let distance = |name: &str| {
        let name = fold(name);
        let (edits, shorter) = (strsim::osa_distance(&sent, &name), sent.len().min(name.len()));
        let overlaps = shorter >= 3 && (name.contains(&sent) || sent.contains(&name));
        (edits <= sent.len().max(name.len()) / 3 || overlaps).then_some(edits)
    };
    names.iter().filter_map(|name| Some((distance(name)?, *name))).min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

/// The strings that `node` lists as values, without aliases.
pub(super) fn choices(rules: Rules<'_>, node: NodeId) -> Vec<&'static str> {
    let texts = advertised(rules, node).into_iter().filter_map(|form| match rules.node(form) {
        Node::Literal(Literal::Text(text)) => Some(*text),
        _ => None,
    });
    distinct(texts)
}

/// The names of the fields of these objects, without aliases.
pub(super) fn field_names(rules: Rules<'_>, nodes: &[NodeId]) -> Vec<&'static str> {
    let fields = nodes.iter().filter_map(|&node| rules.object(node)).flat_map(|object| rules.0.slice(object.fields));
    distinct(fields.filter(|field| field.alias_of.is_none()).map(|field| field.name))
}

pub(super) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

/// `"a"`, or `one of "a", "b"`.
pub(super) fn one_of(choices: &[&str]) -> String {
    let quoted: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    format!("{}{}", if choices.len() > 1 { "one of " } else { "" }, quoted.join(", "))
}

/// What `node` admits. The ends of a 64-bit integer are spelt out only with `every_bound`.
pub(super) fn expected(rules: Rules<'_>, node: NodeId, every_bound: bool) -> String {
    describe(rules, node, every_bound, true)
}

/// ` with 1 to 3 items`, or nothing if there is no limit.
pub(super) fn counted(limits: Count, unit: &str) -> String {
    let plural = |count| if count == 1 { "" } else { "s" };
    match (limits.min, limits.max) {
        (0, u64::MAX) => String::new(),
        (min, u64::MAX) => format!(" with at least {min} {unit}{}", plural(min)),
        (min, max) if min == max => format!(" with exactly {max} {unit}{}", plural(max)),
        (0, max) => format!(" with at most {max} {unit}{}", plural(max)),
        (min, max) => format!(" with {min} to {max} {unit}s"),
    }
}

/// The forms of `node`, without aliases.
pub(super) fn advertised(rules: Rules<'_>, node: NodeId) -> Vec<NodeId> {
    let Node::Union(variants) = rules.node(node) else { return vec![node] };
    let originals = rules.0.slice(*variants).iter().filter(|variant| variant.alias_of.is_none());
    originals.flat_map(|variant| advertised(rules, variant.node)).collect()
}

fn describe(rules: Rules<'_>, node: NodeId, every_bound: bool, with_elements: bool) -> String {
    match rules.node(node) {
        Node::Any | Node::Opaque(_) => "a JSON value".to_owned(),
        Node::Never => "nothing".to_owned(),
        Node::Refined(refined) => describe(rules, refined.base, every_bound, with_elements),
        Node::Null => "null".to_owned(),
        Node::Bool => "true or false".to_owned(),
        Node::Literal(literal) => literal.to_json().to_string(),
        Node::Integer(range) if range.min == range.max => range.min.to_string(),
        Node::Integer(range) => {
            let shown = |bound: i128| {
                let widest = if every_bound { i128::MAX } else { i64::MAX.into() };
                (bound.unsigned_abs() < widest.unsigned_abs()).then_some(bound)
            };
            format!("an integer{}", ranged(shown(range.min), shown(range.max)))
        }
        Node::Number(range) => {
            let shown = |bound: f64| (bound.abs() < f32::MAX.into()).then_some(bound);
            format!("a number{}", ranged(shown(range.min), shown(range.max)))
        }
        Node::Text(limits) => text(limits),
        Node::List(list) => {
            let array = format!("an array{}", counted(list.length, if list.unique { "distinct item" } else { "item" }));
            let inner = |node| describe(rules, node, false, false);
            let positions: Vec<_> = rules.0.slice(list.positions).iter().map(|position| position.node).collect();
            match (with_elements, positions.is_empty()) {
                (false, _) => array,
                (true, true) => format!("{array} (each {})", inner(list.rest)),
                (true, false) => {
                    format!("{array} ({})", positions.into_iter().map(inner).collect::<Vec<_>>().join("; "))
                }
            }
        }
        Node::Object(limits) => object(rules, limits),
        Node::Union(_) => {
            let choices = choices(rules, node);
            let others = advertised(rules, node)
                .into_iter()
                .filter(|&form| !matches!(rules.node(form), Node::Literal(Literal::Text(_))))
                .map(|form| describe(rules, form, every_bound, with_elements));
            distinct((!choices.is_empty()).then(|| one_of(&choices)).into_iter().chain(others)).join(", or ")
        }
    }
}

fn ranged<T: Display>(min: Option<T>, max: Option<T>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!(" from {min} to {max}"),
        (Some(min), None) => format!(" of at least {min}"),
        (None, Some(max)) => format!(" of at most {max}"),
        (None, None) => String::new(),
    }
}

fn text(limits: &Text) -> String {
    let format = limits.format.map(|format| format!(" in {format} format")).unwrap_or_default();
    let pattern = limits.pattern.map(|pattern| match pattern::compiled(pattern) {
        Ok(_) => format!(" matching `{pattern}`"),
        Err(error) => format!(" matching `{pattern}` (a fault of the server, which cannot compile it: {error})"),
    });
    format!("a string{format}{}{}", counted(limits.length, "character"), pattern.unwrap_or_default())
}

fn object(rules: Rules<'_>, limits: &Object) -> String {
    let required = rules.0.slice(limits.fields).iter().filter(|field| field.required && field.alias_of.is_none());
    let fields: Vec<_> = required
        .map(|field| match rules.node(field.node) {
            Node::Literal(literal) => format!("`{}`: {}", field.name, literal.to_json()),
            _ => format!("`{}`", field.name),
        })
        .collect();
    let with = if fields.is_empty() { counted(limits.length, "key") } else { format!(" with {}", fields.join(", ")) };
    format!("an object{with}")
}
