//! Decodes items and tombstones. The bytes come from `write` in this same build, so they are trusted.

use crate::{
    Announcement, Count, DefaultValue, Entries, Graph, GraphBuf, Head, Hints, Integer, Item, ItemBuf, Kind, Life, List,
    Literal, Node, Number, Object, Opaque, Output, Part, Parts, Text, Tombstone, Version,
};

/// Reads what [`Item::encode_terms`] wrote; `None` if the tables are too small.
pub(crate) const fn decode_terms<'a>(
    bytes: &'static [u8],
    nodes: &'a mut [Node],
    parts: &'a mut [Part],
) -> Option<Item<'a>> {
    let mut from = Reader(bytes);
    let head = from.head();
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

pub(super) fn key(bytes: &'static [u8]) -> (Kind, &'static str) {
    Reader(bytes).head().key()
}

pub(super) fn item(bytes: &'static [u8]) -> ItemBuf {
    let mut from = Reader(bytes);
    let head = from.head();
    let nodes = (0..from.size()).map(|_| from.node()).collect();
    let parts = (0..from.size()).map(|_| from.part()).collect();
    let mut item = ItemBuf { head, graph: GraphBuf { nodes, parts } };
    for life in item.lives_mut() {
        (life.since, life.replacement) = (from.optional_version(), from.optional_text());
    }
    item
}

pub(super) fn tombstones(bytes: &'static [u8]) -> Vec<Tombstone> {
    let (mut from, mut records) = (Reader(bytes), Vec::new());
    while !from.0.is_empty() {
        records.push(Tombstone {
            kind: Kind::ALL[from.size()],
            item: from.text().to_owned(),
            path: from.text().to_owned(),
            name: from.text().to_owned(),
            since: from.optional_version(),
            deprecated: from.optional_version(),
            removed: from.version(),
            replacement: from.optional_text().map(str::to_owned),
            note: from.text().to_owned(),
        });
    }
    records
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

    const fn version(&mut self) -> Version {
        Version::new(self.word() as u64, self.word() as u64, self.word() as u64)
    }

    const fn optional_version(&mut self) -> Option<Version> {
        if self.flag() { Some(self.version()) } else { None }
    }

    const fn head(&mut self) -> Head {
        let kind = Kind::ALL[self.size()];
        Head {
            kind,
            name: self.text(),
            hints: Hints {
                read_only: self.flag(),
                idempotent: self.flag(),
                destructive: self.flag(),
                open_world: self.flag(),
            },
            mime_type: if matches!(kind, Kind::Resource) { self.optional_text() } else { None },
            life: self.life(),
            input: self.size(),
            output: match self.size() {
                0 => Output::Nothing,
                1 => Output::Text,
                2 => Output::Content,
                root => Output::Structured(root - 3),
            },
            errors: self.parts(),
            examples: self.parts(),
        }
    }

    const fn announcement(&mut self) -> Option<Announcement> {
        if !self.flag() {
            return None;
        }
        Some(Announcement { note: self.text(), released: self.optional_version() })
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
        let (name, node, presence) = (self.text(), self.size(), self.word());
        Part {
            name,
            node,
            required: presence == 1,
            default: match self.word() {
                0 => DefaultValue::None,
                1 => DefaultValue::UNKNOWN,
                _ => DefaultValue::Known(self.literal()),
            },
            alias_of: self.optional_text(),
            groups: presence.saturating_sub(1) as u64,
            life: self.life(),
        }
    }
}
