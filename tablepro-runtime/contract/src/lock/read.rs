//! Builds graphs from the lock's layout.

use std::collections::BTreeMap;

use super::format::{self, Hint, Range, Type};
use crate::{
    Announcement, Count, DefaultValue, Entries, GraphBuf, Head, Hints, Integer, ItemBuf, Life, List, Literal, Lock,
    Node, NodeId, Number, Object, Opaque, Output, Part, Parts, Released, Text, hash, intern,
};

#[inline]
pub(super) fn lock(file: format::File) -> Result<Lock, String> {
    if file.releases.is_empty() || !file.releases.is_sorted_by(|earlier, later| earlier < later) {
        return Err("`releases` must list one version or more, oldest first".to_owned());
    }
    let mut items = file.items.iter().map(released).collect::<Result<Vec<_>, _>>()?;
    items.sort_by_key(|released| released.item.head.key());
    if let Some([twice, _]) = items.array_windows().find(|[one, next]| one.item.head.key() == next.item.head.key()) {
        return Err(format!("it lists `{}` twice", twice.item.head.name));
    }
    Ok(Lock { releases: file.releases, items, removed: file.removed, spent_waivers: file.spent_waivers })
}

#[inline]
fn released(record: &format::Item) -> Result<Released, String> {
    let item = item(record).map_err(|reason| format!("in `{}`, {reason}", record.name))?;
    let sealed = record.fingerprint.as_deref().and_then(|hex| u64::from_str_radix(hex, 16).ok());
    Ok(Released { fingerprint: sealed.map(|sealed| sealed ^ seal(&item)), item })
}

#[inline]
pub(super) fn seal(item: &ItemBuf) -> u64 {
    hash(&item.item().encode_terms())
}

#[inline]
pub(super) fn item(record: &format::Item) -> Result<ItemBuf, String> {
    let mut graph = GraphBuf::default();
    let named = record.types.keys().map(|path| (path.as_str(), graph.push(Node::Never))).collect();
    let mut reader = Reader { graph, named };
    for (id, ty) in record.types.values().enumerate() {
        reader.graph.nodes[id] = reader.node(ty)?;
    }
    let head = Head {
        kind: record.kind,
        name: intern(&record.name),
        hints: record.hints.as_ref().map_or(Hints::CAUTIOUS, |hints| Hints {
            read_only: hints.contains(&Hint::ReadOnly),
            idempotent: hints.contains(&Hint::Idempotent),
            destructive: hints.contains(&Hint::Destructive),
            open_world: hints.contains(&Hint::OpenWorld),
        }),
        mime_type: kept(&record.mime_type),
        life: life(&record.life),
        input: reader.id(&record.input)?,
        output: match &record.output {
            format::Output::Nothing => Output::Nothing,
            format::Output::Text => Output::Text,
            format::Output::Content => Output::Content,
            format::Output::Json(ty) => Output::Structured(reader.id(ty)?),
        },
        errors: reader.parts(&record.errors)?,
        examples: reader.parts(&record.examples)?,
    };
    Ok(ItemBuf { head, graph: reader.graph })
}

struct Reader<'a> {
    graph: GraphBuf,
    named: BTreeMap<&'a str, NodeId>,
}

impl Reader<'_> {
    #[inline]
    fn id(&mut self, ty: &Type) -> Result<NodeId, String> {
        match ty {
            Type::See(path) => {
                self.named.get(path.as_str()).copied().ok_or_else(|| format!("type `{path}` is missing"))
            }
            _ => self.node(ty).map(|node| self.graph.push(node)),
        }
    }

    #[inline]
    fn node(&mut self, ty: &Type) -> Result<Node, String> {
        Ok(match ty {
            Type::See(path) => return Err(format!("an entry of `types` only refers to `{path}`")),
            Type::Any => Node::Any,
            Type::Never => Node::Never,
            Type::Null => Node::Null,
            Type::Boolean => Node::Bool,
            Type::String => Node::Text(Text::ANY),
            Type::Const(value) => Node::Literal(Literal::from_json(value)),
            Type::Integer(Range { min, max }) => {
                Node::Integer(Integer { min: min.unwrap_or(Integer::ANY.min), max: max.unwrap_or(Integer::ANY.max) })
            }
            Type::Number(Range { min, max }) => {
                Node::Number(Number { min: min.unwrap_or(Number::ANY.min), max: max.unwrap_or(Number::ANY.max) })
            }
            Type::Text { length, pattern, format } => {
                Node::Text(Text { length: count(length), pattern: kept(pattern), format: kept(format) })
            }
            Type::List { positions, of, length, unique } => Node::List(List {
                positions: self.parts(positions)?,
                rest: self.id(of)?,
                length: count(length),
                unique: *unique,
            }),
            Type::Object { fields, entries, length } => Node::Object(Object {
                fields: self.parts(fields)?,
                entries: match entries.as_deref() {
                    Some((key, value)) => Some(Entries { key: self.id(key)?, value: self.id(value)? }),
                    None => None,
                },
                length: count(length),
            }),
            Type::AnyOf(variants) => Node::Union(self.parts(variants)?),
            Type::Opaque(schema) => Node::Opaque(Opaque::Recorded(intern(&schema.to_string()))),
        })
    }

    #[inline]
    fn parts(&mut self, records: &[format::Part]) -> Result<Parts, String> {
        let parts = records.iter().map(|record| self.part(record)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.graph.push_parts(parts))
    }

    #[inline]
    fn part(&mut self, record: &format::Part) -> Result<Part, String> {
        Ok(Part {
            name: intern(&record.name),
            node: self.id(&record.ty)?,
            required: !record.optional,
            default: match &record.default {
                Some(value) => DefaultValue::Known(Literal::from_json(value)),
                None if record.unknown_default => DefaultValue::UNKNOWN,
                None => DefaultValue::None,
            },
            alias_of: kept(&record.alias_of),
            groups: record.groups.iter().fold(0, |bits, group| bits | 1_u64.unbounded_shl(group.wrapping_sub(1))),
            life: life(&record.life),
        })
    }
}

#[inline]
fn kept(text: &Option<String>) -> Option<&'static str> {
    text.as_deref().map(intern)
}

#[inline]
fn count(range: &Range<u64>) -> Count {
    Count { min: range.min.unwrap_or(Count::ANY.min), max: range.max.unwrap_or(Count::ANY.max) }
}

#[inline]
fn life(record: &format::Life) -> Life {
    let announcement =
        |record: &format::Announcement| Announcement { note: intern(&record.note), released: record.announced };
    Life {
        since: record.since,
        deprecated: record.deprecated.as_ref().map(announcement),
        replacement: kept(&record.replacement),
        will_break: record.will_break.as_ref().map(announcement),
        spent_break: kept(&record.spent_break),
        feature: kept(&record.feature),
        unstable: false,
    }
}
