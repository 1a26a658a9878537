//! Admits a type that has a JSON Schema and no [`Contract`].

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use tablepro_contract::{Direction, Link, Shape};

use super::Contract;
use crate::opaque::opaque;

/// Stands in for `T` wherever `opaque` is written.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Foreign<T>(pub T);

impl<T: JsonSchema> Contract for Foreign<T> {
    const SHAPE: Link = Link::to(&Shape::Leaf(opaque(|direction| schema_text(direction, T::json_schema))));
}

impl<T: JsonSchema> JsonSchema for Foreign<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// A schema with its definitions, as JSON text.
pub fn schema_text(direction: Direction, describe: fn(&mut SchemaGenerator) -> Schema) -> String {
    let mut generator = generator(direction);
    with_definitions(describe(&mut generator), generator).to_value().to_string()
}

pub(crate) fn generator(direction: Direction) -> SchemaGenerator {
    let settings = SchemaSettings::draft2020_12();
    if direction == Direction::Input { settings.for_deserialize() } else { settings.for_serialize() }.into_generator()
}

/// `schema` with the definitions that `generator` gathered while describing it.
pub(crate) fn with_definitions(mut schema: Schema, mut generator: SchemaGenerator) -> Schema {
    let definitions = generator.take_definitions(true);
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    schema
}
