//! Puts graphs into the lock's layout, in an order that depends on nothing but the contract.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::format::{self, Hint, Range, Type};
use super::read;
use crate::{
    Announcement, Count, DefaultValue, Direction, Graph, Integer, Kind, Life, Lock, Node, NodeId, Number, Opaque,
    Output, Part, Parts, Released, Text, Version,
};

/// Deeper types get an entry of their own, which keeps the file flat and ends a cycle of lists.
const MAX_INLINE_DEPTH: usize = 4;

#[inline]
pub(super) fn lock(lock: &Lock) -> format::File {
    let has_groups = lock.items.iter().flat_map(|released| &released.item.graph.parts).any(|part| part.groups != 0);
    format::File {
        // The earliest that has its keys, so that an older tablepro reads whatever it can.
        format: if has_groups { 2 } else { 1 },
        releases: lock.releases.clone(),
        items: lock.items.iter().map(item).collect(),
        removed: lock.removed.clone(),
        spent_waivers: lock.spent_waivers.clone(),
    }
}

#[inline]
fn item(Released { item, fingerprint }: &Released) -> format::Item {
    let head = item.head;
    let hints = [
        (head.hints.read_only, Hint::ReadOnly),
        (head.hints.idempotent, Hint::Idempotent),
        (head.hints.destructive, Hint::Destructive),
        (head.hints.open_world, Hint::OpenWorld),
    ];
    let mut writer = Writer {
        graph: item.graph.graph(),
        direction: Direction::Input,
        since: head.life.since,
        paths: HashMap::new(),
        taken: HashSet::new(),
        queue: VecDeque::new(),
        types: BTreeMap::new(),
    };
    let mut record = format::Item {
        kind: head.kind,
        name: head.name.to_owned(),
        life: life(&head.life),
        hints: (head.kind == Kind::Tool).then(|| hints.into_iter().filter(|hint| hint.0).map(|hint| hint.1).collect()),
        mime_type: head.mime_type.map(str::to_owned),
        input: writer.root(head.input, "input", Direction::Input),
        output: match head.output {
            Output::Nothing => format::Output::Nothing,
            Output::Text => format::Output::Text,
            Output::Content => format::Output::Content,
            Output::Structured(root) => format::Output::Json(writer.root(root, "output", Direction::Output)),
        },
        errors: writer.sorted(head.errors, "errors", 0),
        examples: writer.sorted(head.examples, "examples", 0),
        types: writer.types,
        fingerprint: None,
    };
    let seal = read::seal(&read::item(&record).expect("what was just written can be read"));
    record.fingerprint = fingerprint.map(|fingerprint| format!("{:016x}", fingerprint ^ seal));
    record
}

struct Writer<'a> {
    graph: Graph<'a>,
    direction: Direction,
    /// When the item arrived.
    since: Option<Version>,
    paths: HashMap<NodeId, String>,
    taken: HashSet<String>,
    queue: VecDeque<(NodeId, String)>,
    types: BTreeMap<String, Type>,
}

impl Writer<'_> {
    #[inline]
    fn root(&mut self, id: NodeId, path: &str, direction: Direction) -> Type {
        self.direction = direction;
        let root = self.refer(id, path, 0);
        while let Some((id, path)) = self.queue.pop_front() {
            let ty = self.spell_out(id, &path, 0);
            self.types.insert(path, ty);
        }
        root
    }

    #[inline]
    fn refer(&mut self, id: NodeId, path: &str, depth: usize) -> Type {
        if let Some(path) = self.paths.get(&id) {
            return Type::See(path.clone());
        }
        let stands_alone = match self.graph.nodes[id] {
            Node::Object(object) => !object.fields.is_empty() || depth > MAX_INLINE_DEPTH,
            Node::Union(variants) => variants.len() > 2 || depth > MAX_INLINE_DEPTH,
            Node::List(_) => depth > MAX_INLINE_DEPTH,
            _ => false,
        };
        if !stands_alone {
            return self.spell_out(id, path, depth + 1);
        }
        let mut path = path.to_owned();
        while !self.taken.insert(path.clone()) {
            path.push('\'');
        }
        self.paths.insert(id, path.clone());
        self.queue.push_back((id, path.clone()));
        Type::See(path)
    }

    #[inline]
    fn spell_out(&mut self, id: NodeId, path: &str, depth: usize) -> Type {
        match self.graph.nodes[id] {
            Node::Any => Type::Any,
            Node::Never => Type::Never,
            Node::Null => Type::Null,
            Node::Bool => Type::Boolean,
            Node::Literal(value) => Type::Const(value.to_json()),
            Node::Integer(Integer { min, max }) => {
                Type::Integer(range((min, max), (Integer::ANY.min, Integer::ANY.max)))
            }
            Node::Number(Number { min, max }) => Type::Number(range((min, max), (Number::ANY.min, Number::ANY.max))),
            Node::Text(Text::ANY) => Type::String,
            Node::Text(text) => Type::Text {
                length: count(text.length),
                pattern: text.pattern.map(str::to_owned),
                format: text.format.map(str::to_owned),
            },
            Node::List(list) => Type::List {
                positions: self.parts(self.graph.slice(list.positions).iter(), path, depth),
                of: Box::new(self.refer(list.rest, &format!("{path}[]"), depth)),
                length: count(list.length),
                unique: list.unique,
            },
            Node::Object(object) => Type::Object {
                fields: self.sorted(object.fields, path, depth),
                entries: object.entries.map(|entries| {
                    let key = self.refer(entries.key, &format!("{path}.(key)"), depth);
                    Box::new((key, self.refer(entries.value, &format!("{path}.*"), depth)))
                }),
                length: count(object.length),
            },
            Node::Union(variants) => Type::AnyOf(self.sorted(variants, path, depth)),
            Node::Opaque(source) => {
                let schema = match source {
                    Opaque::Compiled { schema, .. } => &schema(self.direction),
                    Opaque::Recorded(schema) => schema,
                };
                let mut schema: serde_json::Value = serde_json::from_str(schema).expect("a schema is JSON");
                schema.sort_all_objects();
                Type::Opaque(schema)
            }
            node => unreachable!("no Rust type has the form {node:?}"),
        }
    }

    /// Untagged variants have no names, and keep their order, after the others.
    #[inline]
    fn sorted(&mut self, parts: Parts, path: &str, depth: usize) -> Vec<format::Part> {
        let mut parts: Vec<_> = self.graph.slice(parts).iter().filter(|part| !part.life.unstable).collect();
        parts.sort_by_key(|part| (part.name.is_empty(), part.name));
        self.parts(parts.into_iter(), path, depth)
    }

    fn parts<'p>(&mut self, parts: impl Iterator<Item = &'p Part>, path: &str, depth: usize) -> Vec<format::Part> {
        let mut met = Vec::new();
        let record = |part: &Part| format::Part {
            name: part.name.to_owned(),
            ty: self.refer(part.node, format!("{path}.{}", part.name).trim_end_matches('.'), depth),
            optional: !part.required,
            default: if let DefaultValue::Known(value) = part.default { Some(value.to_json()) } else { None },
            unknown_default: matches!(part.default, DefaultValue::Computed(_)),
            alias_of: part.alias_of.map(str::to_owned),
            groups: numbered(part.groups, &mut met),
            life: life(&Life { since: part.life.since.filter(|since| Some(*since) != self.since), ..part.life }),
        };
        parts.map(record).collect()
    }
}

/// Numbers the groups in the order in which their bits are `met`.
#[inline]
fn numbered(groups: u64, met: &mut Vec<u32>) -> Vec<u32> {
    let has = |bit: u32| groups >> bit & 1 == 1;
    for bit in 0..u64::BITS {
        if has(bit) && !met.contains(&bit) {
            met.push(bit);
        }
    }
    (1..).zip(met).filter(|(_, bit)| has(**bit)).map(|(number, _)| number).collect()
}

fn range<T: PartialEq>((min, max): (T, T), unbounded: (T, T)) -> Range<T> {
    Range { min: (min != unbounded.0).then_some(min), max: (max != unbounded.1).then_some(max) }
}

#[inline]
fn count(count: Count) -> Range<u64> {
    range((count.min, count.max), (Count::ANY.min, Count::ANY.max))
}

#[inline]
fn life(life: &Life) -> format::Life {
    let announcement =
        |Announcement { note, released }| format::Announcement { announced: released, note: note.to_owned() };
    format::Life {
        since: life.since,
        deprecated: life.deprecated.map(announcement),
        replacement: life.replacement.map(str::to_owned),
        will_break: life.will_break.map(announcement),
        spent_break: life.spent_break.map(str::to_owned),
        feature: life.feature.map(str::to_owned),
    }
}
