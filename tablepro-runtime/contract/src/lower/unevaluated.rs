//! Works out what `unevaluatedItems` and `unevaluatedProperties` apply to.
//!
//! Each sees what its own schema evaluates, and what that schema brings in by a reference or a combinator. It does not
//! see the schemas beside it.

use serde_json::Value;

use super::forms::Form;
use super::keywords::keyword;

/// One use of such a keyword.
pub(super) struct Unevaluated<'f, 's> {
    /// What it asks of the rest.
    pub schema: &'s Value,
    /// The schema that holds it, and then those that it sees.
    pub scope: &'f [&'s Value],
}

impl<'s> Form<'s> {
    /// The uses of `name` that leave something over: nothing that they see takes all the rest.
    pub fn unevaluated(&self, name: &str, takes_rest: impl Fn(&'s Value) -> bool) -> Vec<Unevaluated<'_, 's>> {
        let found = self.schemas.iter().enumerate().filter_map(|(index, holder)| {
            let schema = keyword(holder, name)?;
            let seen = self.depths[index + 1..].iter().take_while(|depth| **depth > self.depths[index]).count();
            let scope = &self.schemas[index..=index + seen];
            let is_moot = scope.iter().any(|schema| takes_rest(schema))
                || scope[1..].iter().any(|inner| keyword(inner, name).is_some());
            (!is_moot).then_some(Unevaluated { schema, scope })
        });
        found.collect()
    }
}

impl Unevaluated<'_, '_> {
    /// Whether what is left over depends on the value, through one of these keywords.
    #[inline]
    pub fn depends_on(&self, names: &[&str]) -> bool {
        self.scope.iter().any(|schema| names.iter().any(|name| keyword(schema, name).is_some()))
    }
}
