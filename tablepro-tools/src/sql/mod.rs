//! SQL as text: what a statement would do, and how to write names and values into one.
//!
//! Nothing here touches a database. The classifier is the first of two guards; the second is each engine's own
//! read-only mode, in `engine`.

mod class;
mod classify;
mod dialect;
mod functions;
pub(crate) mod inspect;
mod lexer;
mod pragma;
mod redact;
mod session;
mod statement;

pub use class::{Class, Refusal};
pub use dialect::Dialect;
pub(crate) use pragma::classify_pragma;
pub use redact::without_passwords;
pub(crate) use session::Change;
pub use statement::Statement;
