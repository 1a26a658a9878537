//! Builds items like those that come from Rust types, with what JSON Schema cannot say: aliases, lifecycle words, errors.

use tablepro_contract::{
    Count, GraphBuf, Head, Hints, Integer, ItemBuf, Kind, Life, Literal, Node, NodeId, Object, Output, Part, Parts,
    Text,
};

pub struct Builder(pub GraphBuf);

/// A tool whose arguments are what `build` returns.
pub fn taking(build: impl FnOnce(&mut Builder) -> NodeId) -> ItemBuf {
    let mut builder = Builder(GraphBuf::default());
    let input = build(&mut builder);
    let (hints, life, errors, examples) = (Hints::CAUTIOUS, Life::NONE, Parts::NONE, Parts::NONE);
    ItemBuf {
        head: Head {
            kind: Kind::Tool,
            name: "t",
            hints,
            mime_type: None,
            life,
            input,
            output: Output::Nothing,
            errors,
            examples,
        },
        graph: builder.0,
    }
}

/// A tool whose result is what `build` returns.
pub fn giving(build: impl FnOnce(&mut Builder) -> NodeId) -> ItemBuf {
    let mut root = 0;
    let mut item = taking(|builder| {
        root = build(builder);
        builder.object([])
    });
    item.head.output = Output::Structured(root);
    item
}

pub fn optional(part: Part) -> Part {
    Part { required: false, ..part }
}

pub fn alias(name: &'static str, of: Part) -> Part {
    Part { name, alias_of: Some(of.name), ..of }
}

impl Builder {
    pub fn part(&mut self, name: &'static str, node: Node) -> Part {
        Part::new(name, self.0.push(node))
    }

    pub fn text(&mut self, name: &'static str) -> Part {
        self.part(name, Node::Text(Text::ANY))
    }

    pub fn integer(&mut self, name: &'static str, max: i128) -> Part {
        self.part(name, Node::Integer(Integer { min: 0, max }))
    }

    pub fn value(&mut self, name: &'static str) -> Part {
        self.part(name, Node::Literal(Literal::Text(name)))
    }

    pub fn object(&mut self, fields: impl IntoIterator<Item = Part>) -> NodeId {
        let fields = self.0.push_parts(fields);
        self.0.push(Node::Object(Object { fields, entries: None, length: Count::ANY }))
    }

    pub fn union(&mut self, variants: impl IntoIterator<Item = Part>) -> NodeId {
        let variants = self.0.push_parts(variants);
        self.0.push(Node::Union(variants))
    }
}
