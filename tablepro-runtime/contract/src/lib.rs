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
mod copy;
mod fingerprint;
mod graph;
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
#[cfg(feature = "report")]
mod values;
mod version;
#[cfg(feature = "report")]
mod witness;

pub use check::check;
pub use codec::EncodedLock;
pub use fingerprint::{fingerprint, hash};
pub use graph::{
    Constraint, Count, DefaultValue, Direction, Entries, Graph, GraphBuf, Integer, List, Literal, Node, NodeId, Number,
    Object, Opaque, Part, PartId, Parts, Refined, Text, intern,
};
pub use item::{Head, Hints, Item, ItemBuf, Kind, NOTICE_KEY, Output};
pub use life::{Announcement, Life};
pub use lock::{Lock, LockError, Released, Tombstone};
pub use message::{Message, same_text};
pub use normalize::{Normalized, require_distinct_names};
pub use shape::{Declaration, Details, Limits, Link, Member, Shape, Skipped};
pub use version::{Bump, Version};
