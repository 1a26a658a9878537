//! Runs the rules at run time, in as much room as they need.

use super::comparison::{Used, run};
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
        let mut changes = Self::empty(old, new);
        let used = changes.walk(None, usize::MAX).expect("memory runs out before an unlimited comparison does");
        changes.trimmed(&used)
    }

    /// Compares two items that came from JSON Schema, where the order of variants means nothing and `oracle` decides
    /// what the compiler cannot. `None` if that takes more than `max_steps`.
    pub fn with_oracle(old: Item<'a>, new: Item<'a>, oracle: &mut impl Oracle, max_steps: usize) -> Option<Self> {
        let (mut changes, mut table, mut answered) = (Self::empty(old, new), Vec::new(), 0);
        loop {
            let used = changes.walk(Some((&mut table, answered)), max_steps).filter(|used| used.facts <= max_steps)?;
            if used.facts > table.len() {
                table.resize(used.facts, Fact::EMPTY);
            } else if used.facts > answered {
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
            } else {
                return Some(changes.trimmed(&used));
            }
        }
    }

    /// The findings, pairs and paths.
    pub fn comparison(&self) -> Comparison<'_> {
        Comparison { old: self.old, new: self.new, findings: &self.findings, slots: &self.slots }
    }

    fn empty(old: Item<'a>, new: Item<'a>) -> Self {
        let room = 16 + old.graph.parts.len() + new.graph.parts.len();
        Self { old, new, slots: vec![Slot::EMPTY; room], findings: vec![Finding::EMPTY; room] }
    }

    /// Walks the two items once, in more and more room. `facts` is their table, and how many of them are answered.
    fn walk(&mut self, mut facts: Option<(&mut [Fact], usize)>, max_steps: usize) -> Option<Used> {
        loop {
            let facts = facts.as_mut().map(|(table, answered)| Facts { table, answered: *answered, asked: *answered });
            let used = run(self.old, self.new, &mut self.slots, &mut self.findings, facts);
            if used.is_some() || self.slots.len() >= max_steps {
                return used;
            }
            self.slots.resize(max_steps.min(self.slots.len() * 4), Slot::EMPTY);
            self.findings.resize(self.slots.len(), Finding::EMPTY);
        }
    }

    fn trimmed(mut self, used: &Used) -> Self {
        self.slots.truncate(used.slots);
        self.findings.truncate(used.findings);
        self
    }
}
