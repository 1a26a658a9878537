//! Encodes items and tombstones.

use crate::{Count, DefaultValue, Item, Kind, Life, Literal, Node, Output, Part, Parts, Tombstone, Version};

impl Item<'_> {
    /// The item's terms, and then what only a server reads: when each part arrived, and what replaces it.
    #[inline]
    pub fn encode(self) -> Vec<u8> {
        let mut out = Writer(self.encode_terms());
        for life in self.lives() {
            out.optional(life.since, Writer::version);
            out.optional(life.replacement, Writer::text);
        }
        out.0
    }

    /// All that the rules read. A hash of these bytes seals each fingerprint in a lock, so their layout must not change.
    #[inline]
    pub(crate) fn encode_terms(self) -> Vec<u8> {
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

impl Tombstone {
    /// The records, one after another.
    #[inline]
    pub fn encode_all(records: &[Self]) -> Vec<u8> {
        let mut out = Writer(Vec::new());
        for record in records {
            out.size(record.kind as usize);
            [&record.item, &record.path, &record.name].into_iter().for_each(|text| out.text(text));
            out.optional(record.since, Writer::version);
            out.optional(record.deprecated, Writer::version);
            out.version(record.removed);
            out.optional(record.replacement.as_deref(), Writer::text);
            out.text(&record.note);
        }
        out.0
    }
}

struct Writer(Vec<u8>);

impl Writer {
    #[inline]
    fn word(&mut self, mut value: u128) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    #[inline]
    fn size(&mut self, value: usize) {
        self.word(value as u128);
    }

    #[inline]
    fn flag(&mut self, value: bool) {
        self.0.push(value.into());
    }

    #[inline]
    fn float(&mut self, value: f64) {
        self.word(value.to_bits().into());
    }

    #[inline]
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

    #[inline]
    fn count(&mut self, count: Count) {
        self.word(count.min.into());
        self.word((!count.max).into());
    }

    #[inline]
    fn parts(&mut self, parts: Parts) {
        self.size(parts.start);
        self.size(parts.end);
    }

    #[inline]
    fn version(&mut self, Version { major, minor, patch }: Version) {
        [major, minor, patch].into_iter().for_each(|number| self.word(number.into()));
    }

    #[inline]
    fn life(&mut self, life: &Life) {
        for announcement in [life.deprecated, life.will_break] {
            self.optional(announcement, |out, announcement| {
                out.text(announcement.note);
                out.optional(announcement.released, Self::version);
            });
        }
        self.optional(life.spent_break, Self::text);
        self.optional(life.feature, Self::text);
    }

    #[inline]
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

    #[inline]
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

    #[inline]
    fn part(&mut self, part: &Part) {
        self.text(part.name);
        self.size(part.node);
        // A part of a group is never required, so one word tells both.
        self.word(if part.groups == 0 { part.required.into() } else { 1 + u128::from(part.groups) });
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
