//! What a function may return, and the type-erased [`Job`] that carries one use of it to the dispatcher.
//!
//! This is the only generic code that is compiled once per tool, so it does as little as it can.

use std::cell::Cell;
use std::fmt;
use std::pin::Pin;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use tablepro_contract::{Link, Member, Output};

use crate::{CallError, Content, Contract, PromptMessage, ToolError};

/// How one use of a tool, resource, prompt or URL action ended.
pub type Outcome = Result<Reply, CallError>;

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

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

/// The text of one JSON value, with no line break or tab in it.
#[derive(Debug)]
pub struct Json(String);

/// The largest buffer that a thread keeps for its next result.
const SPARE_BYTES: usize = 1 << 20;

thread_local! {
    /// Growing a fresh buffer for each large result costs a copy per doubling, and page faults once it is freed.
    static SPARE: Cell<String> = const { Cell::new(String::new()) };
}

impl Json {
    /// Serializes `value`.
    ///
    /// # Errors
    /// If its `Serialize` fails, or it has a map whose keys cannot be written as strings.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, CallError> {
        let mut bytes = SPARE.take().into_bytes();
        let written = serde_json::to_writer(&mut bytes, value);
        Self::written(bytes, written)
    }

    fn written(mut bytes: Vec<u8>, written: serde_json::Result<()>) -> Result<Self, CallError> {
        written.map_err(|error| CallError::internal(format_args!("the result cannot be written as JSON: {error}")))?;
        // A `RawValue` keeps its layout, and a line break would end the message. JSON has these only between tokens.
        if memchr::memchr3(b'\n', b'\r', b'\t', &bytes).is_some() {
            bytes.retain(|byte| !matches!(byte, b'\n' | b'\r' | b'\t'));
        }
        // SAFETY: serde_json writes only UTF-8, and taking ASCII bytes out of UTF-8 leaves UTF-8.
        Ok(Self(unsafe { String::from_utf8_unchecked(bytes) }))
    }

    /// The text.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Turns the value into `{"result": value}`.
    pub(crate) fn wrap(&mut self) {
        self.0.insert_str(0, "{\"result\":");
        self.0.push('}');
    }

    /// Gives an object a new first member.
    pub(crate) fn prepend(&mut self, key: &str, text: &str) {
        let Some(members) = self.0.strip_prefix('{') else { return };
        let comma = if members.trim_start().starts_with('}') { "" } else { "," };
        self.0.insert_str(1, &format!("\"{key}\":{}{comma}", serde_json::Value::from(text)));
    }
}

impl Drop for Json {
    fn drop(&mut self) {
        if self.0.capacity() <= SPARE_BYTES {
            self.0.clear();
            // A thread that is ending has no use for it.
            let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.0)));
        }
    }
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

/// A function with its arguments, not yet started.
pub struct Job(pub(crate) Work);

pub(crate) enum Work {
    Future(BoxFuture<Outcome>),
    Blocking(Box<dyn FnOnce() -> Outcome + Send>),
}

// `finish` is `Returns::into_outcome`. A bound here would repeat the error that a wrong return type already gets.
impl Job {
    /// A use of an `async fn`.
    pub fn future<R>(future: impl Future<Output = R> + Send + 'static, finish: fn(R) -> Outcome) -> Self
    where
        R: 'static,
    {
        Self(Work::Future(Box::pin(async move { finish(future.await) })))
    }

    /// A use of a plain `fn`, which may block.
    pub fn blocking<R: 'static>(function: impl FnOnce() -> R + Send + 'static, finish: fn(R) -> Outcome) -> Self {
        Self(Work::Blocking(Box::new(move || finish(function()))))
    }
}
