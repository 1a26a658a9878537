//! What a function may return.
//!
//! This and `job` are compiled once for each tool, so they do as little as they can.

use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use tablepro_contract::{Link, Member, Output};

use crate::{CallError, Content, Contract, Json, PromptMessage, ToolError};

/// How one use of a tool, resource, prompt or URL action ended.
pub type Outcome = Result<Reply, CallError>;

/// What a function returned, before it is shaped for a client.
#[derive(Debug)]
#[non_exhaustive]
pub enum Reply {
    /// `()`.
    Nothing,
    /// A string.
    Text(String),
    /// A [`Contract`] type.
    Json(Json),
    /// Content blocks.
    Content(Vec<Content>),
    /// The messages of a prompt.
    Messages(Vec<PromptMessage>),
}

/// A type that a tool, resource, prompt or URL action can return.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned to a client",
    label = "not a result that the contract can describe",
    note = "return a type with `#[derive(Serialize, JsonSchema, Contract)]`, a `String`, `()`, `Content` or `Vec<Content>`",
    note = "or a `Result` of one, whose error has `#[derive(ToolError)]`"
)]
pub trait Returns {
    #[doc(hidden)]
    const OUTPUT: Output<Link>;
    #[doc(hidden)]
    const ERRORS: &'static [Member] = &[];

    #[doc(hidden)]
    fn schema(_: &mut SchemaGenerator) -> Option<Schema> {
        None
    }

    #[doc(hidden)]
    fn into_outcome(self) -> Outcome;
}

impl<T: Contract + Serialize + JsonSchema> Returns for T {
    const OUTPUT: Output<Link> = T::AS_RESULT;

    fn schema(generator: &mut SchemaGenerator) -> Option<Schema> {
        matches!(T::AS_RESULT, Output::Structured(_)).then(|| generator.subschema_for::<T>())
    }

    fn into_outcome(self) -> Outcome {
        if const { matches!(T::AS_RESULT, Output::Nothing) } {
            Ok(Reply::Nothing)
        } else if const { matches!(T::AS_RESULT, Output::Text) } {
            // A formatter is the serializer that hands a string over as it is.
            Ok(Reply::Text(fmt::from_fn(|formatter| self.serialize(formatter)).to_string()))
        } else {
            Json::of(&self).map(Reply::Json)
        }
    }
}

impl<T: Returns, E: ToolError> Returns for Result<T, E> {
    const OUTPUT: Output<Link> = T::OUTPUT;
    const ERRORS: &'static [Member] = E::CODES;

    fn schema(generator: &mut SchemaGenerator) -> Option<Schema> {
        T::schema(generator)
    }

    fn into_outcome(self) -> Outcome {
        self?.into_outcome()
    }
}

macro_rules! returns_blocks {
    ($($block:ty => $variant:ident),*) => {$(
        impl Returns for $block {
            const OUTPUT: Output<Link> = Output::Content;

            fn into_outcome(self) -> Outcome {
                Ok(Reply::$variant(vec![self]))
            }
        }

        impl Returns for Vec<$block> {
            const OUTPUT: Output<Link> = Output::Content;

            fn into_outcome(self) -> Outcome {
                Ok(Reply::$variant(self))
            }
        }
    )*};
}

returns_blocks!(Content => Content, PromptMessage => Messages);
