//! The parameters of a function, as the macros record them.

use std::any::TypeId;

use schemars::{Schema, SchemaGenerator};

/// A parameter of a function.
#[derive(Debug)]
pub struct ParameterInfo {
    /// Its name on the wire.
    pub name: &'static str,
    /// Its doc comment.
    pub description: &'static str,
    /// Whether its fields stand among the arguments.
    pub flatten: bool,
    /// Where its value comes from.
    pub source: Source,
}

/// Where a parameter's value comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// The caller sends it, by this schema.
    Argument(fn(&mut SchemaGenerator) -> Schema),
    /// It is the server's state of one type.
    State {
        /// That type.
        id: TypeId,
        /// Its name.
        name: fn() -> &'static str,
    },
    /// It is the call's [`Context`](crate::Context).
    Context,
}
