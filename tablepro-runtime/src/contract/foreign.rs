//! Admits a type that has a JSON Schema and no [`Contract`].

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use tablepro_contract::{Direction, Link, Shape};

use super::Contract;
use crate::arguments::opaque;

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
    let mut generator = match direction {
        Direction::Input => SchemaSettings::draft2020_12().for_deserialize(),
        Direction::Output => SchemaSettings::draft2020_12().for_serialize(),
    }
    .into_generator();
    let mut schema = describe(&mut generator);
    let definitions = generator.take_definitions(true);
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    schema.to_value().to_string()
}
