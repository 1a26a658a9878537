//! The compatibility rules: what changed between two versions of one item, and whether that breaks a client.
//!
//! Every rule rests on one question: does whatever the *sender* may write still suit the *receiver*? For an input the
//! old side sends and the new side receives; for an output it is the other way round. Whether a break is excused is the
//! job of `lifecycle`.
//!
//! [`compare`] is a `const fn` that works in the caller's arrays, and [`Changes`] runs it in vectors that grow.

mod changes;
mod comparison;
mod constraints;
mod describe;
mod facts;
mod fields;
mod finding;
mod gap;
mod head;
mod likeness;
mod lists;
mod rule;
mod scalars;
mod step;
mod variants;
pub(crate) mod view;
mod walk;
mod wording;

pub use changes::Changes;
pub use comparison::{Comparison, added, compare, removed};
pub use facts::{Fit, Oracle};
pub use finding::{Finding, Place};
pub use rule::{Aspect, Hint, Rule, Verdict};
pub use scalars::is_format_within;
pub use step::Slot;
#[cfg(feature = "report")]
pub(crate) use {constraints::is_multiple, fields::is_every_key, step::Segment};
