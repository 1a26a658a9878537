//! Runs the rules at run time, in as much room as they need.

use super::comparison::run;
use super::facts::{Fact, Facts};
use super::{Comparison, Finding, Oracle, Slot};
use crate::Item;

/// A [`Comparison`] that owns its findings.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    old: Item<'a>,
    new: Item<'a>,
    slots: Vec<Slot>,
    findings: Vec<Finding>,
}

impl<'a> Changes<'a> {
    /// Compares two versions of an item exactly as the compiler does.
    pub fn new(old: Item<'a>, new: Item<'a>) -> Self {
        Self::within(old, new, None, usize::MAX).expect("memory runs out before an unlimited comparison does")
    }

    /// Compares two items that came from JSON Schema, where the order of variants means nothing and `oracle` decides
    /// what the compiler cannot. `None` if that takes more than `max_steps`.
    pub fn with_oracle(old: Item<'a>, new: Item<'a>, oracle: &mut dyn Oracle, max_steps: usize) -> Option<Self> {
        Self::within(old, new, Some(oracle), max_steps)
    }

    /// The findings, pairs and paths.
    pub fn comparison(&self) -> Comparison<'_> {
        Comparison { old: self.old, new: self.new, findings: &self.findings, slots: &self.slots }
    }

    fn within(old: Item<'a>, new: Item<'a>, mut oracle: Option<&mut dyn Oracle>, max_steps: usize) -> Option<Self> {
        let room = 16 + old.graph.parts.len() + new.graph.parts.len();
        let (mut slots, mut findings) = (vec![Slot::EMPTY; room], vec![Finding::EMPTY; room]);
        let (mut table, mut answered) = (Vec::new(), 0);
        loop {
            let facts = oracle.is_some().then_some(Facts { table: &mut table, answered, asked: answered });
            let Some(used) = run(old, new, &mut slots, &mut findings, facts) else {
                if slots.len() >= max_steps {
                    return None;
                }
                slots.resize(max_steps.min(slots.len() * 4), Slot::EMPTY);
                findings.resize(slots.len(), Finding::EMPTY);
                continue;
            };
            match &mut oracle {
                Some(_) if used.facts > max_steps => return None,
                Some(_) if used.facts > table.len() => table.resize(used.facts, Fact::EMPTY),
                Some(oracle) if used.facts > answered => {
                    let mut open = table.split_off(answered);
                    open.truncate(used.facts - answered);
                    open.sort_unstable_by_key(|fact| fact.question);
                    open.dedup_by_key(|fact| fact.question);
                    let graphs = [old.graph, new.graph];
                    table.extend(open.into_iter().map(|Fact { question: question @ [side, narrow, wide], .. }| Fact {
                        question,
                        fit: oracle.fit((graphs[side], narrow), (graphs[1 - side], wide)),
                    }));
                    table.sort_unstable_by_key(|fact| fact.question);
                    answered = table.len();
                }
                _ => {
                    slots.truncate(used.slots);
                    findings.truncate(used.findings);
                    return Some(Self { old, new, slots, findings });
                }
            }
        }
    }
}
