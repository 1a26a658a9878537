//! Announce, Warn, Remove: whether a break that the rules found may be made in this version.
//!
//! Only dates from the lock count, so nothing in the source can shorten the wait. `advice` words the way out of a
//! refusal, and `ledger` carries the dates from one release to the next.

mod advice;
mod coverage;
mod ledger;
mod phrases;
mod removals;
mod ruling;
mod standing;

pub use ledger::{date, paths};
pub use phrases::{part_phrase, way_forward};
pub use removals::tombstones;
pub use ruling::Ruling;
pub(crate) use ruling::write_waiver_path;
pub use standing::{Schedule, Stage, Standing, Waiver};
#[cfg(feature = "report")]
pub(crate) use {coverage::life_of, ledger::stamp};
