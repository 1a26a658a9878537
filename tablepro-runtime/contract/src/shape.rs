//! What the macros say about a Rust type or function: its form on the wire, as a constant.
//!
//! A shape keeps Rust's own structure (generics, flattening, both directions at once), because const evaluation
//! cannot build one type's fields out of another's. `normalize` turns it into the graph that the rules read.

use std::fmt;
use std::panic::Location;
use std::ptr::NonNull;

use crate::{Count, DefaultValue, Direction, Hints, Kind, Life, Literal, Node, Output};

/// A reference to a constant that may, in turn, refer back.
///
/// rustc follows a `&` when it validates a constant, which is a cycle error for a recursive type. It does not follow
/// a raw pointer.
pub struct Link<T: 'static = Shape>(NonNull<T>);

// SAFETY: a `Link` is made from a `&'static T` and only ever gives that back.
unsafe impl<T> Sync for Link<T> where &'static T: Sync {}
// SAFETY: as above.
unsafe impl<T> Send for Link<T> where &'static T: Send {}

impl<T> Link<T> {
    /// Links to a constant.
    pub const fn to(target: &'static T) -> Self {
        Self(NonNull::from_ref(target))
    }

    /// The constant.
    pub const fn get(self) -> &'static T {
        // SAFETY: the pointer came from a `&'static T`.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Link<T> {}

impl<T> fmt::Debug for Link<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Link(..)")
    }
}

/// The form of a Rust type on the wire.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// A node with no children.
    Leaf(Node),
    /// `Option<T>`.
    Optional(Link),
    /// A sequence or a set.
    List {
        /// Each element.
        item: Link,
        /// How many there are.
        length: Count,
        /// Whether no two are equal.
        unique: bool,
    },
    /// An array with a shape for each position.
    Tuple(&'static [Member]),
    /// An object with any keys.
    Map {
        /// Each key.
        key: Link,
        /// Each value.
        value: Link,
    },
    /// An object with these fields.
    Record(&'static [Member]),
    /// One of these variants.
    Choice(&'static [Member]),
    /// A shape with a narrower range, length, pattern or format.
    Limited(Link, &'static Limits),
    /// A type that is read as one thing and written as another.
    Split {
        /// What it is read as.
        input: Link,
        /// What it is written as.
        output: Link,
    },
    /// A type that may recur. Const code cannot compare pointers, so `id` and `module` identify it.
    Named {
        /// A hash of its definition.
        id: u64,
        /// The module that defines it.
        module: &'static str,
        /// Its form.
        body: Link,
        /// What each [`Shape::Parameter`] in the body stands for.
        arguments: &'static [Link],
    },
    /// An argument of the enclosing [`Shape::Named`].
    Parameter(usize),
    /// The enclosing [`Shape::Named`] itself.
    This,
    /// A function parameter that the server supplies.
    Injected,
}

/// A field, a parameter, a variant, a tuple position, an error code or an example.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Its name on the wire.
    pub name: &'static str,
    /// [`hash`](crate::hash) of the name, which the macros work out far faster than const evaluation can.
    pub key: u64,
    /// Its form.
    pub shape: Link,
    /// Whatever its attributes add.
    pub details: Option<&'static Details>,
}

/// What attributes say about a [`Member`].
#[derive(Clone, Copy, Debug)]
pub struct Details {
    /// The one direction in which it exists.
    pub only: Option<Direction>,
    /// Its fields stand among its parent's.
    pub flatten: bool,
    /// An input that must be sent even if it is an `Option`.
    pub always_sent: bool,
    /// When an output is left out.
    pub skipped: Skipped,
    /// What an input means when it is left out.
    pub default: DefaultValue,
    /// The Rust name of the enum variant that the default is written as, which makes it known to the compiler.
    pub default_variant: Option<&'static str>,
    /// The Rust name of a unit variant, where the wire has another.
    pub variant: Option<&'static str>,
    /// The sibling of which it is another spelling.
    pub alias_of: Option<&'static str>,
    /// Its lifecycle words.
    pub life: Life,
}

/// When an output field is left out.
#[derive(Clone, Copy, Debug)]
pub enum Skipped {
    /// It is always there.
    Never,
    /// In place of `null`.
    IfNone,
    /// By a rule of the author's own.
    Sometimes,
}

/// Constraints from `range`, `length`, `pattern` and the formats.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The least number.
    pub min: Option<Literal>,
    /// The greatest number.
    pub max: Option<Literal>,
    /// The length of a string, a list or a map.
    pub length: Count,
    /// A regular expression for a string.
    pub pattern: Option<&'static str>,
    /// A format for a string.
    pub format: Option<&'static str>,
    /// Constraints on a list's elements.
    pub inner: Option<&'static Limits>,
}

/// What the macros say about a tool, a resource, a prompt or a URL action.
#[derive(Debug)]
pub struct Declaration {
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its name on the wire.
    pub name: &'static str,
    /// A tool's hints.
    pub hints: Hints,
    /// The MIME type that a resource states.
    pub mime_type: Option<&'static str>,
    /// Its lifecycle words.
    pub life: Life,
    /// What `deprecated_by` names.
    pub successor: Option<Link<Declaration>>,
    /// Its parameters, injected ones included.
    pub parameters: &'static [Member],
    /// Its result.
    pub output: Output<Link>,
    /// Its error codes, as in [`Head::errors`](crate::Head::errors).
    pub errors: &'static [Member],
    /// Its examples, as in [`Head::examples`](crate::Head::examples).
    pub examples: &'static [Member],
    /// Where it is written.
    pub location: &'static Location<'static>,
}

impl Member {
    /// A member with no attributes.
    pub const fn new(name: &'static str, shape: Link) -> Self {
        Self { name, key: crate::hash(name.as_bytes()), shape, details: None }
    }

    pub(crate) const fn details(&self) -> &'static Details {
        match self.details {
            Some(details) => details,
            None => &Details::NONE,
        }
    }
}

impl Details {
    /// No attributes.
    pub const NONE: Self = Self {
        only: None,
        flatten: false,
        always_sent: false,
        skipped: Skipped::Never,
        default: DefaultValue::None,
        default_variant: None,
        variant: None,
        alias_of: None,
        life: Life::NONE,
    };
}

impl Limits {
    /// No constraints.
    pub const NONE: Self = Self { min: None, max: None, length: Count::ANY, pattern: None, format: None, inner: None };
}

impl Declaration {
    /// The end of the chain of replacements that starts here; `None` if the chain is a circle.
    pub const fn last_successor(&self) -> Option<&Self> {
        let (mut slow, mut fast, mut step) = (self, self, false);
        while let Some(next) = fast.successor {
            fast = next.get();
            if step && let Some(next) = slow.successor {
                slow = next.get();
            }
            step = !step;
            if slow.kind as u8 == fast.kind as u8 && crate::same_text(slow.name, fast.name) {
                return None;
            }
        }
        Some(fast)
    }
}
