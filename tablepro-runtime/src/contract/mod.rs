//! The traits that put a type, or an error's codes, under contract.

mod foreign;
mod optional;
mod standard;

use std::fmt::Display;

use tablepro_contract::{Link, Literal, Member, Output};

pub use foreign::{Foreign, schema_text};
pub(crate) use foreign::{generator, with_definitions};

/// A type whose form on the wire is known at compile time.
///
/// Derive it. A type with a hand-written `Serialize` states its form with `#[contract(wire = String)]`, or takes it
/// from its `JsonSchema` with `#[contract(opaque)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no contract, so a change to it could break clients unnoticed",
    label = "its form on the wire is not known",
    note = "add `#[derive(Contract)]` to it",
    note = "for another crate's type, write `#[contract(wire = Type)]` or `#[contract(opaque)]` on the field, or `#[arg(opaque)]` on the parameter"
)]
pub trait Contract {
    /// Its form on the wire.
    const SHAPE: Link;

    /// `Default::default()` on the wire, where the compiler can know it.
    #[doc(hidden)]
    const DEFAULT: Option<Literal> = None;

    /// What it is as the whole result of a tool.
    #[doc(hidden)]
    const AS_RESULT: Output<Link> = Output::Structured(Self::SHAPE);

    /// This value as a client would send it, where that is plain. It records a default that has no `Serialize`.
    #[doc(hidden)]
    fn as_sent(&self) -> Option<serde_json::Value> {
        None
    }
}

/// An error that a tool can return, with a stable code for each case. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no error codes, so clients could not tell its cases apart",
    label = "not a `ToolError`",
    note = "return an enum of your own with `#[derive(Debug, thiserror::Error, ToolError)]`, and convert this error into one of its variants"
)]
pub trait ToolError: Display {
    /// Every code that it can have.
    #[doc(hidden)]
    const CODES: &'static [Member];

    /// The code of this case, such as `UNKNOWN_AUTHOR`.
    fn code(&self) -> &'static str;

    /// The JSON-RPC error that this case travels as; `None` for a result with `isError`.
    fn rpc_code(&self) -> Option<i32>;
}

impl ToolError for std::convert::Infallible {
    const CODES: &'static [Member] = &[];

    fn code(&self) -> &'static str {
        match *self {}
    }

    fn rpc_code(&self) -> Option<i32> {
        match *self {}
    }
}
