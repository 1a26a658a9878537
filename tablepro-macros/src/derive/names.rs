//! The names of a field or a variant on the wire, which serde lets differ by direction.

use serde_derive_internals::ast::{Field, Variant};
use serde_derive_internals::name::MultiName;
use tablepro_contract::Direction;

/// Its name as an input and as an output, where it is one.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub input: Option<&'a str>,
    output: Option<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of_field(Field { attrs, .. }: &'a Field<'_>) -> Self {
        Self::new(attrs.name(), attrs.skip_deserializing(), attrs.skip_serializing())
    }

    pub fn of_variant(Variant { attrs, .. }: &'a Variant<'_>) -> Self {
        Self::new(attrs.name(), attrs.skip_deserializing(), attrs.skip_serializing())
    }

    fn new(name: &'a MultiName, skips_input: bool, skips_output: bool) -> Self {
        let unless = |skipped: bool, direction| (!skipped).then(|| wire_name(name, Some(direction)));
        Self { input: unless(skips_input, Direction::Input), output: unless(skips_output, Direction::Output) }
    }

    /// Whether it is on the wire in neither direction.
    pub fn is_hidden(self) -> bool {
        self.input.is_none() && self.output.is_none()
    }

    /// The same directions, for what goes by no name.
    pub fn blank(self) -> Self {
        Self { input: self.input.map(|_| ""), output: self.output.map(|_| "") }
    }

    /// The name in each direction that has one, as a single entry where both agree.
    pub fn spellings(self) -> Vec<(&'a str, Option<Direction>)> {
        if let Some(name) = self.input.filter(|_| self.input == self.output) {
            return vec![(name, None)];
        }
        let input = self.input.map(|name| (name, Some(Direction::Input)));
        input.into_iter().chain(self.output.map(|name| (name, Some(Direction::Output)))).collect()
    }
}

pub fn wire_name(name: &MultiName, direction: Option<Direction>) -> &str {
    if direction == Some(Direction::Input) { &name.deserialize_name().value } else { &name.serialize_name().value }
}
