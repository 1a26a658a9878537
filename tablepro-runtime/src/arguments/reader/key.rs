//! Deserializes an object's key, which is always a string in JSON but may be a number, boolean or enum in Rust.

use serde::de::value::StrDeserializer;
use serde::de::{Deserializer, Error as _, Visitor};

use super::Stop;

pub(super) struct KeyDeserializer<'k>(pub &'k str);

macro_rules! parsed {
    ($visit:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            visitor.$visit(self.0.parse().map_err(Stop::custom)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyDeserializer<'_> {
    type Error = Stop;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    parsed!(visit_bool: deserialize_bool);
    parsed!(visit_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    parsed!(visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    parsed!(visit_i128: deserialize_i128);
    parsed!(visit_u128: deserialize_u128);
    parsed!(visit_f64: deserialize_f32 deserialize_f64);

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
