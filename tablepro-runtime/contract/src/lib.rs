//! Shapes, compatibility rules, the deprecation lifecycle and the lock format.
//!
//! The rules are `const fn`s, so rustc, `contract check` and `tablepro-contract diff` all run the same ones.
//!
//! A server in production never checks its contract. So in the modules that only a check or an opaque type needs, the
//! functions are `#[inline]`: rustc then makes machine code for them where they are called, and not in every build of
//! this crate.

#[cfg(feature = "cli")]
mod automata;
#[cfg(feature = "cli")]
pub mod catalog;
mod check;
mod codec;
mod fingerprint;
mod graph;
mod hash;
mod item;
mod life;
pub mod lifecycle;
mod literal;
mod lock;
#[cfg(feature = "report")]
pub mod lower;
mod message;
mod normalize;
#[cfg(feature = "report")]
pub mod release;
#[cfg(feature = "report")]
pub mod report;
pub mod rules;
mod shape;
mod text;
mod tombstone;
#[cfg(feature = "report")]
mod values;
mod version;
#[cfg(feature = "report")]
mod witness;

pub use check::check;
pub use codec::EncodedLock;
pub use fingerprint::fingerprint;
pub use graph::{
    Constraint, Count, Direction, Entries, Graph, GraphBuf, Integer, List, Node, NodeId, Number, Object, Opaque, Part,
    PartId, Parts, Refined, Text,
};
pub use hash::hash;
pub use item::{Head, Hints, Item, ItemBuf, Kind, NOTICE_KEY, Output};
pub use life::{Announcement, Life};
pub use literal::{DefaultValue, Literal};
pub use lock::{Lock, LockError, Released};
pub use message::Message;
pub use normalize::{Normalized, require_distinct_names};
pub use shape::{Declaration, Details, Limits, Link, Member, Shape, Skipped};
pub use text::{intern, same_text};
pub use tombstone::Tombstone;
pub use version::{Bump, Version};
