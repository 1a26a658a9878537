//! One thing that a client can address: a tool, a resource, a prompt or a URL action.

use crate::{Graph, GraphBuf, Life, NodeId, Parts};

/// The key under which a deprecation notice joins structured content. It is no part of any contract.
pub const NOTICE_KEY: &str = "_deprecation";

/// The field that holds a tool's result when that is not always an object.
pub(crate) const RESULT_KEY: &str = "result";

/// What sort of thing an item is.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Called by name.
    Tool,
    /// Read by URI. Its name is the URI or the URI template.
    Resource,
    /// Fetched by name.
    Prompt,
    /// Opened as a link. Its name is the link's template.
    UrlAction,
}

/// What a tool promises about its effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hints {
    /// It changes nothing.
    pub read_only: bool,
    /// Repeating a call changes nothing more.
    pub idempotent: bool,
    /// It may destroy something.
    pub destructive: bool,
    /// It may reach beyond a closed set of things.
    pub open_world: bool,
}

/// What a successful use returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<T = NodeId> {
    /// No content.
    Nothing,
    /// One text.
    Text,
    /// Content blocks or prompt messages, of which nothing more is promised.
    Content,
    /// JSON of this form.
    Structured(T),
}

/// An item, without the table that its ids point into.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its name on the wire.
    pub name: &'static str,
    /// A tool's hints; [`Hints::CAUTIOUS`] for the other kinds.
    pub hints: Hints,
    /// The MIME type that a resource states.
    pub mime_type: Option<&'static str>,
    /// Its lifecycle words.
    pub life: Life,
    /// Its arguments: an object, or a union of objects.
    pub input: NodeId,
    /// Its result.
    pub output: Output,
    /// Its error codes. Each part's node is the literal JSON-RPC code that it travels as, or `Null` for an `isError` result.
    pub errors: Parts,
    /// Its examples. Each part is named by its arguments as JSON, and its node is the literal
    /// `{"result": …}` or `{"error": CODE}` that they must give.
    pub examples: Parts,
}

/// An item with a borrowed table.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// The item.
    pub head: Head,
    /// The table that its ids point into.
    pub graph: Graph<'a>,
}

/// An item that owns its table.
#[derive(Clone, Debug)]
pub struct ItemBuf {
    /// The item.
    pub head: Head,
    /// The table that its ids point into.
    pub graph: GraphBuf,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Self; 4] = [Self::Tool, Self::Resource, Self::Prompt, Self::UrlAction];

    /// The part of a name that identifies an item. A template's query only lists parameters, which may come and go.
    pub const fn identity(self, name: &str) -> &str {
        let mut rest = name.as_bytes();
        while let (Self::Resource | Self::UrlAction, [first, others @ ..]) = (self, rest) {
            if let (b'{', [b'?', ..]) = (*first, others) {
                return name.split_at(name.len() - rest.len()).0;
            }
            rest = others;
        }
        name
    }

    /// The kind in a sentence.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Resource => "resource",
            Self::Prompt => "prompt",
            Self::UrlAction => "URL action",
        }
    }
}

impl Hints {
    /// The protocol's defaults, which promise nothing.
    pub const CAUTIOUS: Self = Self { read_only: false, idempotent: false, destructive: true, open_world: true };
}

impl Head {
    /// What tells it from every other item, and sorts it among them.
    pub const fn key(&self) -> (Kind, &'static str) {
        (self.kind, self.kind.identity(self.name))
    }
}

impl Item<'_> {
    /// The lifecycle words of each part, and then of the item.
    #[inline]
    pub fn lives(self) -> impl Iterator<Item = Life> {
        self.graph.parts.iter().map(|part| part.life).chain([self.head.life])
    }
}

impl ItemBuf {
    /// Borrows the item.
    pub fn item(&self) -> Item<'_> {
        Item { head: self.head, graph: self.graph.graph() }
    }

    /// As [`Item::lives`], to be changed.
    pub(crate) fn lives_mut(&mut self) -> impl Iterator<Item = &mut Life> {
        self.graph.parts.iter_mut().map(|part| &mut part.life).chain([&mut self.head.life])
    }
}
