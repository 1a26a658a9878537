//! serde's view of a [`Reader`]. This is compiled again for every argument type, so each method only hands over.

use std::borrow::Cow;

use serde::de::value::{CowStrDeserializer, MapDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};

use super::key::KeyDeserializer;
use super::{Elements, MISFIT, Members, Primitive, Reader, Stop};

/// The name under which serde_json's `RawValue` asks for a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

struct Access<'r, 'de, T> {
    reader: &'r mut Reader<'de>,
    open: &'r mut T,
}

impl<'de> Reader<'de> {
    fn visit_object<V: Visitor<'de>>(
        &mut self,
        wanted: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let mut members = self.open_object(wanted, &visitor)?;
        let value = visitor.visit_map(Access { reader: self, open: &mut members })?;
        self.close_object(members)?;
        Ok(value)
    }
}

macro_rules! same_as {
    ($target:ident: $($method:ident($($ignored:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, Stop> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.cursor.peek() {
            b'{' => self.deserialize_map(visitor),
            b'[' => self.deserialize_seq(visitor),
            b'"' => self.deserialize_str(visitor),
            b't' | b'f' => self.deserialize_bool(visitor),
            b'n' => self.deserialize_unit(visitor),
            _ => self.deserialize_f64(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let value = self.boolean(&visitor)?;
        visitor.visit_bool(value)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.primitive(&visitor)? {
            Primitive::Unsigned(value) => visitor.visit_u64(value),
            Primitive::Signed(value) => visitor.visit_i64(value),
            Primitive::Float(value) => visitor.visit_f64(value),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let value = self.number_text(&visitor)?.parse().ok().filter(|value: &f32| value.is_finite());
        visitor.visit_f32(value.ok_or_else(|| Stop::custom("too large for a 32-bit number"))?)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let value = self.number_text(&visitor)?.parse().map_err(Stop::custom)?;
        visitor.visit_i128(value)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let value = self.number_text(&visitor)?.parse().map_err(Stop::custom)?;
        visitor.visit_u128(value)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.text(&visitor)? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.cursor.peek() == b'[' {
            return self.deserialize_seq(visitor);
        }
        let text = self.text(&visitor)?;
        visitor.visit_bytes(text.as_bytes())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.cursor.peek() != b'n' {
            self.share.absent = self.flattening;
            return visitor.visit_some(self);
        }
        self.word(b'n', &visitor)?;
        visitor.visit_none()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.word(b'n', &visitor)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Stop> {
        if name == RAW_VALUE {
            return visitor.visit_map(MapDeserializer::new(std::iter::once((name, self.raw()?))));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let mut elements = self.open_list(&visitor)?;
        let value = visitor.visit_seq(Access { reader: self, open: &mut elements })?;
        self.close_list(elements)?;
        Ok(value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.visit_object(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.visit_object(Some(fields), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        if self.cursor.peek() == b'"' {
            let name = self.text(&visitor)?;
            return visitor.visit_enum(CowStrDeserializer::new(name));
        }
        let mut members = self.open_object(Some(variants), &visitor)?;
        let value = visitor.visit_enum(Access { reader: self, open: &mut members })?;
        self.close_object(members)?;
        Ok(value)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.raw()?;
        visitor.visit_unit()
    }

    same_as!(deserialize_f64: deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64());
    same_as!(deserialize_f64: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64());
    same_as!(deserialize_str: deserialize_char() deserialize_string() deserialize_identifier());
    same_as!(deserialize_bytes: deserialize_byte_buf());
    same_as!(deserialize_unit: deserialize_unit_struct(&'static str));
    same_as!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize));
}

impl<'de> de::SeqAccess<'de> for Access<'_, 'de, Elements<'de>> {
    type Error = Stop;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        if self.reader.next_element(self.open)? { Ok(Some(seed.deserialize(&mut *self.reader)?)) } else { Ok(None) }
    }
}

impl<'de> de::MapAccess<'de> for Access<'_, 'de, Members<'de>> {
    type Error = Stop;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Stop> {
        match self.reader.next_key(self.open)? {
            Some(key) => Ok(Some(seed.deserialize(KeyDeserializer(&key))?)),
            None => Ok(None),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'de> de::EnumAccess<'de> for Access<'_, 'de, Members<'de>> {
    type Error = Stop;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self), Stop> {
        Ok((de::MapAccess::next_key_seed(&mut self, seed)?.ok_or(MISFIT)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Access<'_, 'de, Members<'de>> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.reader.word(b'n', &"null")
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Stop> {
        self.reader.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &'static [&'static str], visitor: V) -> Result<V::Value, Stop> {
        self.reader.deserialize_map(visitor)
    }
}
