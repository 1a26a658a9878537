//! Why a schema cannot be lowered.

use std::fmt;

/// How deeply references and combinators may nest without an object or an array between them.
pub(super) const DEEPEST: usize = 128;

/// Why a schema cannot be lowered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LowerError {
    /// This `$ref` points at nothing.
    Dangling(String),
    /// This `$ref` points outside the document, and is never fetched.
    Remote(String),
    /// A `$ref` leads back to itself without passing through an object or an array.
    Circular,
    /// Its combinators multiply out to far more than its own size.
    TooLarge,
    /// Its references and combinators nest too deeply.
    TooDeep,
    /// This keyword has a value of the wrong type.
    Malformed(&'static str),
}

pub(super) type Lowered<T> = Result<T, LowerError>;

impl fmt::Display for LowerError {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dangling(reference) => write!(formatter, "the `$ref` to `{reference}` points at nothing"),
            Self::Remote(reference) => write!(formatter, "the `$ref` to `{reference}` is remote, and is not fetched"),
            Self::Circular => formatter.write_str("a `$ref` leads straight back to itself"),
            Self::TooLarge => {
                formatter.write_str("its references and combinators expand to far more than its own size")
            }
            Self::TooDeep => write!(formatter, "its references and combinators nest more than {DEEPEST} deep"),
            Self::Malformed(keyword) => write!(formatter, "`{keyword}` has a value that JSON Schema does not allow"),
        }
    }
}

impl std::error::Error for LowerError {}
