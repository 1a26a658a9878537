//! Carries a released item from `catalog!()` into const evaluation as one byte string.
//!
//! A literal costs rustc next to nothing, where the same item as Rust constants would be expanded and type-checked in
//! every build. Only an item whose fingerprint has changed is decoded. The bytes are never stored.

use crate::{
    Announcement, Count, DefaultValue, Entries, Graph, Head, Hints, Integer, Item, Kind, Life, List, Literal, Node,
    Number, Object, Opaque, Output, Part, Parts, Text, Version,
};

impl Item<'_> {
    /// The item as the compile-time check reads it.
    pub fn encode(self) -> Vec<u8> {
        let (mut out, head) = (Writer(Vec::with_capacity(512)), self.head);
        out.size(head.kind as usize);
        out.text(head.name);
        for hint in [head.hints.read_only, head.hints.idempotent, head.hints.destructive, head.hints.open_world] {
            out.flag(hint);
        }
        if head.kind == Kind::Resource {
            out.optional(head.mime_type, Writer::text);
        }
        out.life(&head.life);
        out.size(head.input);
        out.size(match head.output {
            Output::Nothing => 0,
            Output::Text => 1,
            Output::Content => 2,
            Output::Structured(root) => 3 + root,
        });
        out.parts(head.errors);
        out.parts(head.examples);
        out.size(self.graph.nodes.len());
        self.graph.nodes.iter().for_each(|node| out.node(node));
        out.size(self.graph.parts.len());
        self.graph.parts.iter().for_each(|part| out.part(part));
        out.0
    }
}

/// Reads what [`Item::encode`] wrote; `None` if the tables are too small.
pub(crate) const fn decode<'a>(bytes: &'static [u8], nodes: &'a mut [Node], parts: &'a mut [Part]) -> Option<Item<'a>> {
    let mut from = Reader(bytes);
    let kind = Kind::ALL[from.size()];
    let head = Head {
        kind,
        name: from.text(),
        hints: Hints {
            read_only: from.flag(),
            idempotent: from.flag(),
            destructive: from.flag(),
            open_world: from.flag(),
        },
        mime_type: if matches!(kind, Kind::Resource) { from.optional_text() } else { None },
        life: from.life(),
        input: from.size(),
        output: match from.size() {
            0 => Output::Nothing,
            1 => Output::Text,
            2 => Output::Content,
            root => Output::Structured(root - 3),
        },
        errors: from.parts(),
        examples: from.parts(),
    };
    let Some((nodes, _)) = nodes.split_at_mut_checked(from.size()) else { return None };
    let mut id = 0;
    while id < nodes.len() {
        nodes[id] = from.node();
        id += 1;
    }
    let Some((parts, _)) = parts.split_at_mut_checked(from.size()) else { return None };
    id = 0;
    while id < parts.len() {
        parts[id] = from.part();
        id += 1;
    }
    Some(Item { head, graph: Graph { nodes, parts } })
}

struct Writer(Vec<u8>);

impl Writer {
    fn word(&mut self, mut value: u128) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn size(&mut self, value: usize) {
        self.word(value as u128);
    }

    fn flag(&mut self, value: bool) {
        self.0.push(value.into());
    }

    fn float(&mut self, value: f64) {
        self.word(value.to_bits().into());
    }

    fn text(&mut self, text: &str) {
        self.size(text.len());
        self.0.extend_from_slice(text.as_bytes());
    }

    fn optional<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    fn count(&mut self, count: Count) {
        self.word(count.min.into());
        self.word((!count.max).into());
    }

    fn parts(&mut self, parts: Parts) {
        self.size(parts.start);
        self.size(parts.end);
    }

    /// `since` and the replacement are left out: no rule reads them.
    fn life(&mut self, life: &Life) {
        for announcement in [life.deprecated, life.will_break] {
            self.optional(announcement, |out, announcement| {
                out.text(announcement.note);
                out.optional(announcement.released, |out, Version { major, minor, patch }| {
                    [major, minor, patch].into_iter().for_each(|number| out.word(number.into()));
                });
            });
        }
        self.optional(life.spent_break, Self::text);
        self.optional(life.feature, Self::text);
    }

    fn literal(&mut self, literal: Literal) {
        match literal {
            Literal::Null => self.size(0),
            Literal::Bool(value) => {
                self.size(1);
                self.flag(value);
            }
            Literal::Integer(value) => {
                self.size(2);
                self.word(value as u128);
            }
            Literal::Number(value) => {
                self.size(3);
                self.float(value);
            }
            Literal::Text(value) => {
                self.size(4);
                self.text(value);
            }
            Literal::Json(value) => {
                self.size(5);
                self.text(value);
            }
        }
    }

    fn node(&mut self, node: &Node) {
        match *node {
            Node::Any => self.size(0),
            Node::Never => self.size(1),
            Node::Null => self.size(2),
            Node::Bool => self.size(3),
            Node::Literal(value) => {
                self.size(4);
                self.literal(value);
            }
            Node::Integer(range) => {
                self.size(5);
                self.word(range.min as u128);
                self.word(range.max as u128);
            }
            Node::Number(range) => {
                self.size(6);
                self.float(range.min);
                self.float(range.max);
            }
            Node::Text(text) => {
                self.size(7);
                self.count(text.length);
                self.optional(text.pattern, Self::text);
                self.optional(text.format, Self::text);
            }
            Node::List(list) => {
                self.size(8);
                self.parts(list.positions);
                self.size(list.rest);
                self.count(list.length);
                self.flag(list.unique);
            }
            Node::Object(object) => {
                self.size(9);
                self.parts(object.fields);
                self.optional(object.entries, |out, entries| {
                    out.size(entries.key);
                    out.size(entries.value);
                });
                self.count(object.length);
            }
            Node::Union(variants) => {
                self.size(10);
                self.parts(variants);
            }
            // The compiler can tell no more of any other node than of an opaque one.
            _ => self.size(11),
        }
    }

    fn part(&mut self, part: &Part) {
        self.text(part.name);
        self.size(part.node);
        self.flag(part.required);
        match part.default {
            DefaultValue::None => self.size(0),
            DefaultValue::Computed(_) => self.size(1),
            DefaultValue::Known(value) => {
                self.size(2);
                self.literal(value);
            }
        }
        self.optional(part.alias_of, Self::text);
        self.life(&part.life);
    }
}

struct Reader(&'static [u8]);

impl Reader {
    const fn word(&mut self) -> u128 {
        let (mut value, mut shift) = (0, 0);
        while let [byte, rest @ ..] = self.0 {
            self.0 = rest;
            value |= ((*byte & 0x7F) as u128) << shift;
            if *byte < 0x80 {
                break;
            }
            shift += 7;
        }
        value
    }

    const fn size(&mut self) -> usize {
        self.word() as usize
    }

    const fn flag(&mut self) -> bool {
        self.word() == 1
    }

    const fn float(&mut self) -> f64 {
        f64::from_bits(self.word() as u64)
    }

    const fn text(&mut self) -> &'static str {
        let length = self.size();
        let (text, rest) = self.0.split_at(length);
        self.0 = rest;
        match str::from_utf8(text) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    const fn optional_text(&mut self) -> Option<&'static str> {
        if self.flag() { Some(self.text()) } else { None }
    }

    const fn count(&mut self) -> Count {
        Count { min: self.word() as u64, max: !(self.word() as u64) }
    }

    const fn parts(&mut self) -> Parts {
        Parts { start: self.size(), end: self.size() }
    }

    const fn announcement(&mut self) -> Option<Announcement> {
        if !self.flag() {
            return None;
        }
        let note = self.text();
        let released = if self.flag() {
            Some(Version::new(self.word() as u64, self.word() as u64, self.word() as u64))
        } else {
            None
        };
        Some(Announcement { note, released })
    }

    const fn life(&mut self) -> Life {
        Life {
            deprecated: self.announcement(),
            will_break: self.announcement(),
            spent_break: self.optional_text(),
            feature: self.optional_text(),
            ..Life::NONE
        }
    }

    const fn literal(&mut self) -> Literal {
        match self.word() {
            0 => Literal::Null,
            1 => Literal::Bool(self.flag()),
            2 => Literal::Integer(self.word() as i128),
            3 => Literal::Number(self.float()),
            4 => Literal::Text(self.text()),
            _ => Literal::Json(self.text()),
        }
    }

    const fn node(&mut self) -> Node {
        match self.word() {
            0 => Node::Any,
            1 => Node::Never,
            2 => Node::Null,
            3 => Node::Bool,
            4 => Node::Literal(self.literal()),
            5 => Node::Integer(Integer { min: self.word() as i128, max: self.word() as i128 }),
            6 => Node::Number(Number { min: self.float(), max: self.float() }),
            7 => Node::Text(Text { length: self.count(), pattern: self.optional_text(), format: self.optional_text() }),
            8 => Node::List(List {
                positions: self.parts(),
                rest: self.size(),
                length: self.count(),
                unique: self.flag(),
            }),
            9 => Node::Object(Object {
                fields: self.parts(),
                entries: if self.flag() { Some(Entries { key: self.size(), value: self.size() }) } else { None },
                length: self.count(),
            }),
            10 => Node::Union(self.parts()),
            _ => Node::Opaque(Opaque::Recorded("true")),
        }
    }

    const fn part(&mut self) -> Part {
        Part {
            name: self.text(),
            node: self.size(),
            required: self.flag(),
            default: match self.word() {
                0 => DefaultValue::None,
                1 => DefaultValue::UNKNOWN,
                _ => DefaultValue::Known(self.literal()),
            },
            alias_of: self.optional_text(),
            group: None,
            life: self.life(),
        }
    }
}
