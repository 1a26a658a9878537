//! Crates outside the checkout, taken through releases with real cargo builds.

mod composition;
mod edits;
mod exceptions;
mod frozen;
mod lifecycle;
mod manual;
mod releasing;
mod run_time_checks;
