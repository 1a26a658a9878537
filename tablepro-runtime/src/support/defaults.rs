//! Finds out as much about a default or a bound as its type allows, without asking anything of that type.

use std::marker::PhantomData;
use std::mem;

use serde::Serialize;
use serde_json::Value;
use tablepro_contract::{DefaultValue, Literal};

use crate::Contract;

/// The value that the compiler knows, or else the function that computes it.
pub const fn known_or(known: Option<Literal>, computed: DefaultValue) -> DefaultValue {
    match known {
        Some(value) => DefaultValue::Known(value),
        None => computed,
    }
}

/// A numeric constant of any type, from its two casts.
pub const fn bound(whole: i128, float: f64) -> Literal {
    if whole as f64 == float { Literal::Integer(whole) } else { Literal::Number(float) }
}

/// Lets `default = "text"` stand for a `String`.
pub fn convert<T>(value: impl Into<T>) -> T {
    value.into()
}

/// Reads a constant of type `T`. The inherent `READER` of a plain type wins over that of [`Unreadable`].
pub struct Constant<T>(PhantomData<T>);

macro_rules! readable {
    ($($($ty:ty),* => |$value:ident: $written:tt| $literal:expr;)*) => {$($(
        impl Constant<$ty> {
            /// Itself.
            pub const READER: Self = Self(PhantomData);

            /// The constant on the wire.
            pub const fn read(self, $value: readable!(@written $written $ty)) -> Option<Literal> {
                Some($literal)
            }
        }
    )*)*};
    (@written _ $ty:ty) => { $ty };
    (@written str $ty:ty) => { &'static str };
}

readable! {
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |value: _| Literal::Integer(value as i128);
    f64 => |value: _| Literal::number(value);
    bool => |value: _| Literal::Bool(value);
    String => |value: str| Literal::Text(value);
}

/// Gives every other [`Constant`] a reader that learns nothing.
pub trait Unreadable {
    /// That reader.
    const READER: Blind = Blind;
}

impl<T> Unreadable for Constant<T> {}

/// Reads nothing.
pub struct Blind;

impl Blind {
    /// Nothing.
    pub const fn read<T>(self, value: T) -> Option<Literal> {
        mem::forget(value);
        None
    }
}

/// A default's value. From a `&&Sample`, method lookup tries [`Serializable`], [`Sendable`] and [`Unserializable`] in turn.
pub struct Sample<'a, T>(pub &'a T);

/// Gives the JSON of a [`Sample`] that has one.
pub trait Serializable {
    /// The JSON.
    fn json(&self) -> Option<Value>;
}

impl<T: Serialize> Serializable for &Sample<'_, T> {
    fn json(&self) -> Option<Value> {
        // Through text, so that an `f32` has the digits that it would have on the wire.
        serde_json::from_str(&serde_json::to_string(self.0).ok()?).ok()
    }
}

/// Gives what the contract knows of a [`Sample`] that is only an input.
pub trait Sendable {
    /// The JSON.
    fn json(&self) -> Option<Value>;
}

impl<T: Contract> Sendable for &&Sample<'_, T> {
    fn json(&self) -> Option<Value> {
        self.0.as_sent()
    }
}

/// Gives nothing for any other [`Sample`].
pub trait Unserializable {
    /// Nothing.
    fn json(&self) -> Option<Value> {
        None
    }
}

impl<T> Unserializable for Sample<'_, T> {}
