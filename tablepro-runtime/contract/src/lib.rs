//! Shapes, compatibility rules, the deprecation lifecycle and the lock format.
//!
//! The rules are `const fn`s, so rustc, `contract check` and `tablepro-contract diff` all run the same ones.

mod graph;
mod item;
mod life;
mod literal;
mod message;
mod version;

pub use graph::{
    Constraint, Count, DefaultValue, Direction, Entries, Graph, GraphBuf, Integer, List, Literal, Node, NodeId, Number,
    Object, Opaque, Part, PartId, Parts, Refined, Text, intern,
};
pub use item::{Head, Hints, Item, ItemBuf, Kind, NOTICE_KEY, Output};
pub use life::{Announcement, Life};
pub use message::{Message, same_text};
pub use version::{Bump, Version};
