//! Single JSON values and defaults, in a form that const evaluation can read. Equal values have one spelling.

use serde_json::Value;

use crate::{intern, same_text};

/// One JSON value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// `null`.
    Null,
    /// A boolean.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// A number with a fraction.
    Number(f64),
    /// A string, unescaped.
    Text(&'static str),
    /// An array or an object, as compact JSON with sorted keys.
    Json(&'static str),
}

/// What an input field means when it is left out.
#[derive(Clone, Copy, Debug)]
pub enum DefaultValue {
    /// Nothing is declared.
    None,
    /// This value. A Rust `Option` has [`Literal::Null`].
    Known(Literal),
    /// The result of a function, which const evaluation cannot call; `None` if it cannot be serialized.
    Computed(fn() -> Option<serde_json::Value>),
}

impl Literal {
    /// A number; a whole one is an integer, as in JSON Schema.
    pub const fn number(value: f64) -> Self {
        let whole = value as i64;
        if whole as f64 == value && whole != i64::MAX { Self::Integer(whole as i128) } else { Self::Number(value) }
    }

    /// Whether both are the same JSON value.
    pub(crate) const fn same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Integer(left), Self::Integer(right)) => left == right,
            (Self::Number(left), Self::Number(right)) => left == right,
            (Self::Text(left), Self::Text(right)) | (Self::Json(left), Self::Json(right)) => same_text(left, right),
            _ => false,
        }
    }

    /// The literal for a JSON value.
    pub fn from_json(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => {
                number.as_i128().map_or_else(|| Self::number(number.as_f64().unwrap_or_default()), Self::Integer)
            }
            Value::String(text) => Self::Text(intern(text)),
            Value::Array(_) | Value::Object(_) => {
                let mut value = value.clone();
                respell(&mut value);
                Self::Json(intern(&value.to_string()))
            }
        }
    }

    /// The JSON value.
    #[inline]
    pub fn to_json(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => value.into(),
            Self::Integer(value) => serde_json::Number::from_i128(value).map_or((value as f64).into(), Value::Number),
            Self::Number(value) => value.into(),
            Self::Text(text) => text.into(),
            Self::Json(text) => serde_json::from_str(text).expect("`Literal::Json` holds JSON"),
        }
    }
}

impl DefaultValue {
    /// There is a default, but its value cannot be told.
    pub const UNKNOWN: Self = Self::Computed(|| None);

    /// Calls the function behind a computed default. One that gives a new value each time stays unknown.
    pub fn computed(self) -> Self {
        match self {
            Self::Computed(compute) => compute()
                .filter(|value| compute().as_ref() == Some(value))
                .map_or(Self::UNKNOWN, |value| Self::Known(Literal::from_json(&value))),
            known => known,
        }
    }
}

/// Sorts the keys, and writes each whole number as an integer.
fn respell(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell),
        Value::Object(members) => {
            members.sort_keys();
            members.values_mut().for_each(respell);
        }
        Value::Number(_) => *value = Literal::from_json(value).to_json(),
        _ => {}
    }
}
