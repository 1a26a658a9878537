//! Reads the keywords of arrays and tuples.

use serde_json::Value;

use super::Lowering;
use super::error::Lowered;
use super::forms::Form;
use super::keywords::{keyword, says_nothing, typed};
use crate::{Constraint, Count, List, Node, NodeId, Part, Parts};

impl<'s> Lowering<'s, '_> {
    #[inline]
    pub(super) fn list(&mut self, form: &Form<'s>, constraints: &mut Vec<Constraint>) -> Lowered<Option<Node>> {
        let Some(length) = form.count("minItems", "maxItems")? else { return Ok(None) };
        let mut layouts = Vec::new();
        for schema in &form.schemas {
            layouts.push(layout(schema)?);
            if let Some(wanted) = keyword(schema, "contains") {
                let spelling = [Some(wanted), keyword(schema, "minContains"), keyword(schema, "maxContains")];
                let refuses = if spelling[1..] == [None, None] { Some(self.lists_without(wanted)?) } else { None };
                constraints.push(self.other("contains", &spelling, None, refuses)?);
            }
        }
        for rest in form.unevaluated("unevaluatedItems", |schema| matches!(layout(schema), Ok((_, Some(_))))) {
            if rest.depends_on(&["contains", "if"]) && !says_nothing(rest.schema) {
                constraints.push(self.other("unevaluatedItems", &[Some(rest.scope[0])], None, None)?);
            } else {
                let seen = rest.scope.iter().filter_map(|schema| Some(layout(schema).ok()?.0));
                layouts.push((seen.max_by_key(|positions| positions.len()).unwrap_or_default(), Some(rest.schema)));
            }
        }
        let mut positions = Vec::new();
        for index in 0..layouts.iter().map(|(positions, _)| positions.len()).max().unwrap_or(0) {
            let schemas = layouts.iter().filter_map(|(positions, rest)| positions.get(index).or(*rest));
            positions.push(Part::new("", self.node(schemas.collect())?));
        }
        let rest = layouts.iter().filter_map(|(_, rest)| *rest).collect();
        let (rest, unique) = (self.node(rest)?, form.read("uniqueItems", Value::as_bool)?.contains(&true));
        Ok(Some(Node::List(List { positions: self.graph.push_parts(positions), rest, length, unique })))
    }

    #[inline]
    fn lists_without(&mut self, wanted: &'s Value) -> Lowered<NodeId> {
        let (any, wanted) = (self.graph.push(Node::Any), self.node(vec![wanted])?);
        let rest = self.minus(any, wanted);
        Ok(self.graph.push(Node::List(List { positions: Parts::NONE, rest, length: Count::ANY, unique: false })))
    }
}

/// The schemas of an array's first positions, and of the rest, in either draft's spelling.
#[inline]
fn layout(schema: &Value) -> Lowered<(&[Value], Option<&Value>)> {
    Ok(match (typed(schema, "prefixItems", Value::as_array)?, keyword(schema, "items")) {
        (None, Some(Value::Array(positions))) => (positions, keyword(schema, "additionalItems")),
        (positions, rest) => (positions.map_or(&[], Vec::as_slice), rest),
    })
}
