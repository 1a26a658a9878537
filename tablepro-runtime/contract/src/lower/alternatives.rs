//! Makes the nodes of one alternative: one for each of its types, or for each value that it lists.

use serde_json::Value;

use super::Lowering;
use super::error::Lowered;
use super::forms::{Draft, Form};
use super::keywords::keyword;
use super::numbers::{integers, number};
use super::types::{
    ARRAY, BOOLEAN, EVERY_TYPE, FRACTION, INTEGER, NULL, NUMBER, OBJECT, STRING, Types, listed_values, type_of, types,
};
use crate::rules::Fit;
use crate::rules::view::At;
use crate::values::{Reading, admits};
use crate::{Constraint, Direction, Integer, Literal, Node, NodeId, Number, Text, intern};

impl<'s> Lowering<'s, '_> {
    #[inline]
    pub(super) fn build(&mut self, id: NodeId, schemas: &[&'s Value], root: Option<Direction>) -> Lowered<()> {
        let mut drafts = Vec::new();
        let forms = self.document.forms(schemas)?;
        for form in &forms {
            let mut types = types(form)?;
            if root.is_some_and(|root| root == Direction::Input || form.has("properties")) && !form.has("type") {
                types = OBJECT;
            }
            let nodes = match listed_values(form)? {
                Some(values) => self.literals(form, types, values)?,
                None if types == EVERY_TYPE && form.is_unlimited() => vec![self.graph.push(Node::Any)],
                None => self.ranges(form, types, root.is_some())?,
            };
            self.document.spend(nodes.len() * (1 + form.branches.len()))?;
            drafts.extend(nodes.into_iter().map(|node| Draft { node, branches: form.branches.clone() }));
        }
        match drafts.as_slice() {
            [] => self.graph.nodes[id] = Node::Never,
            [only] => self.graph.nodes[id] = self.graph.nodes[only.node],
            _ => self.draft_union(id, drafts),
        }
        Ok(())
    }

    /// A node for each of `types`, under the form's limits.
    #[inline]
    fn ranges(&mut self, form: &Form<'s>, mut types: Types, is_root: bool) -> Lowered<Vec<NodeId>> {
        let (mut excluded, mut constraints) = (Vec::new(), self.conditions(form)?);
        for schema in form.all("not") {
            let forms = self.document.forms(&[schema])?;
            let is_simple = |form: &Form<'_>| form.is_unlimited() && form.branches.is_empty();
            let mut is_read = forms.iter().all(is_simple);
            for refused in forms.iter().filter(|form| is_simple(form)) {
                match (listed_values(refused)?, self::types(refused)?) {
                    (Some(values), of) => excluded.extend(values.into_iter().filter(|value| type_of(value) & of != 0)),
                    (None, of) if of & NUMBER == INTEGER && types & FRACTION != 0 => is_read = false,
                    (None, of) => types &= !of,
                }
            }
            if !is_read {
                let refuses = self.node(vec![schema])?;
                let trigger = schema["required"][0].as_str().filter(|_| types == OBJECT);
                constraints.push(self.other("not", &[Some(schema)], trigger, Some(refuses))?);
            }
        }

        let mut nodes = Vec::new();
        for of in [STRING, NUMBER, BOOLEAN, ARRAY, OBJECT, NULL].map(|of| of & types).into_iter().filter(|of| *of != 0)
        {
            let mut excluded: Vec<_> = excluded.iter().copied().filter(|value| type_of(value) & of != 0).collect();
            let mut own = constraints.clone();
            let bases = match of {
                NULL | BOOLEAN if !excluded.is_empty() => {
                    let values = [Value::Null, true.into(), false.into()].into_iter();
                    let kept = values.filter(|value| type_of(value) == of && !excluded.contains(&value));
                    let nodes = kept.map(|value| Node::Literal(Literal::from_json(&value))).collect();
                    excluded.clear();
                    nodes
                }
                NULL => vec![Node::Null],
                BOOLEAN => vec![Node::Bool],
                INTEGER => integers(form, &std::mem::take(&mut excluded), &mut own)?,
                STRING => self.text(form, &mut own)?.into_iter().collect(),
                ARRAY => self.list(form, &mut own)?.into_iter().collect(),
                OBJECT => self.object(form, is_root, &mut own)?.into_iter().collect(),
                _ => number(form, &mut own)?.into_iter().collect(),
            };
            for value in excluded {
                own.push(Constraint::Excluded(self.graph.push(Node::Literal(Literal::from_json(value)))));
            }
            self.document.spend(bases.len() * own.len() * own.len() / 16)?;
            for base in bases {
                let base = self.graph.push(base);
                nodes.push(own.iter().fold(base, |base, constraint| self.refine(base, *constraint)));
            }
        }
        Ok(nodes)
    }

    /// A node for each listed value that the rest of the form lets through.
    #[inline]
    fn literals(&mut self, form: &Form<'s>, types: Types, values: Vec<&'s Value>) -> Lowered<Vec<NodeId>> {
        self.document.spend(values.len())?;
        let limits = if form.is_unlimited() { None } else { Some(self.ranges(form, types, false)?) };
        let mut nodes = Vec::new();
        for value in values.into_iter().filter(|value| type_of(value) & types != 0) {
            // A stated type is kept, since going between integer and number is a change.
            let node = match Literal::from_json(value) {
                Literal::Null => Node::Null,
                Literal::Integer(whole) if types & NUMBER == INTEGER => Node::Integer(Integer::exactly(whole)),
                Literal::Integer(whole) if types & !NULL == NUMBER && whole as f64 as i128 == whole => {
                    Node::Number(Number { min: whole as f64, max: whole as f64 })
                }
                literal => Node::Literal(literal),
            };
            let node = self.graph.push(node);
            let Some(limits) = &limits else {
                nodes.push(node);
                continue;
            };
            for &limit in limits {
                match admits(At::new(self.graph.graph(), limit), value, Reading::Schema, &mut self.matcher) {
                    Fit::No => continue,
                    Fit::Yes => nodes.push(node),
                    Fit::Unknown => {
                        let (spelling, refuses) =
                            (Vec::from_iter(form.schemas.iter().copied().map(Some)), self.minus(node, limit));
                        let constraint = self.other("enum", &spelling, None, Some(refuses))?;
                        nodes.push(self.refine(node, constraint));
                    }
                }
                break;
            }
        }
        Ok(nodes)
    }

    /// `if`, and the references that only a validator can follow.
    #[inline]
    fn conditions(&mut self, form: &Form<'s>) -> Lowered<Vec<Constraint>> {
        let mut constraints = Vec::new();
        for schema in &form.schemas {
            let Some(test) = keyword(schema, "if") else { continue };
            let passes = self.node(vec![test])?;
            if let Some(then) = keyword(schema, "then") {
                let consequence = self.node(vec![then])?;
                let refuses = self.minus(passes, consequence);
                constraints.push(self.other(
                    "if",
                    &[Some(test), Some(then)],
                    test["required"][0].as_str(),
                    Some(refuses),
                )?);
            }
            if let Some(otherwise) = keyword(schema, "else") {
                let (any, consequence) = (self.graph.push(Node::Any), self.node(vec![otherwise])?);
                let fails = self.minus(any, passes);
                let refuses = self.minus(fails, consequence);
                constraints.push(self.other("else", &[Some(test), Some(otherwise)], None, Some(refuses))?);
            }
        }
        for name in ["$dynamicRef", "$recursiveRef"].into_iter().filter(|name| form.has(name)) {
            let whole = intern(&self.document.root.to_string());
            let digest = self.document.digest(whole, &[])?;
            constraints.push(Constraint::Other { keyword: name, digest, trigger: None, refuses: None });
        }
        Ok(constraints)
    }

    #[inline]
    fn text(&mut self, form: &Form<'s>, constraints: &mut Vec<Constraint>) -> Lowered<Option<Node>> {
        let Some(length) = form.count("minLength", "maxLength")? else { return Ok(None) };
        let mut first = [None; 2];
        for (first, name) in first.iter_mut().zip(["pattern", "format"]) {
            let mut values = form.read(name, |value| Some((value.as_str()?, value)))?;
            values.sort_by_key(|(text, _)| *text);
            values.dedup_by_key(|(text, _)| *text);
            *first = values.first().map(|(text, _)| intern(text));
            for (text, value) in values.into_iter().skip(1) {
                let (pattern, format) =
                    if name == "pattern" { (Some(intern(text)), None) } else { (None, Some(intern(text))) };
                let (any, wanted) =
                    (self.graph.push(Node::Any), self.graph.push(Node::Text(Text { pattern, format, ..Text::ANY })));
                let refuses = self.minus(any, wanted);
                constraints.push(self.other(name, &[Some(value)], None, Some(refuses))?);
            }
        }
        Ok(Some(Node::Text(Text { length, pattern: first[0], format: first[1] })))
    }
}
