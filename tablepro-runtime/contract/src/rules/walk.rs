//! The walk over two graphs at once: its worklist, its visited set and its trials.
//!
//! Steps are only appended, and each names its parent, so one array is the queue, the paths and the matched pairs. The
//! walk recurses only in a trial, which keeps its steps if it finds no break and is undone if it does.

use super::facts::{Facts, Fit};
use super::gap::Gap;
use super::step::{NO_STEP, Segment, Slot, Step};
use super::view::{At, NEW, OLD, Side, any_variant};
use super::{Finding, Place, Rule, Verdict};
use crate::{Graph, Node, NodeId, Part, PartId, same_text};

/// Const evaluation has 128 frames, and a trial takes six.
const COMPILER_TRIAL_DEPTH: usize = 12;
const ORACLE_TRIAL_DEPTH: usize = 64;
/// How much work may be thrown away on failed trials, for each node and part of the two graphs.
const TRIAL_STEPS_PER_NODE: usize = 64;
const REFUTED: usize = 251;

pub(super) struct Walk<'a, 'room> {
    pub graphs: [Graph<'a>; 2],
    pub slots: &'room mut [Slot],
    pub len: usize,
    pub findings: &'room mut [Finding],
    pub found: usize,
    pub facts: Option<Facts<'room>>,
    pub out_of_room: bool,
    /// The worst verdict since the innermost trial began.
    worst: Verdict,
    depth: usize,
    fuel: usize,
    /// Trials known to fail, by hash. Without it nested unions take exponential time.
    refuted: [[usize; 3]; REFUTED],
}

impl<'a, 'room> Walk<'a, 'room> {
    pub const fn new(graphs: [Graph<'a>; 2], slots: &'room mut [Slot], findings: &'room mut [Finding]) -> Self {
        let [old, new] = graphs;
        let size = old.nodes.len() + old.parts.len() + new.nodes.len() + new.parts.len();
        Self {
            graphs,
            slots,
            len: 0,
            findings,
            found: 0,
            facts: None,
            out_of_room: false,
            worst: Verdict::Compatible,
            depth: 0,
            fuel: size * TRIAL_STEPS_PER_NODE,
            refuted: [[NO_STEP; 3]; REFUTED],
        }
    }

    pub const fn step(&self, index: usize) -> &Step {
        &self.slots[index].step
    }

    pub const fn is_on_trial(&self) -> bool {
        self.depth > 0
    }

    pub const fn node(&self, index: usize, side: Side) -> At<'a> {
        At { graph: self.graphs[side], side, id: self.slots[index].step.nodes[side] }
    }

    pub const fn ask(&mut self, narrow: At<'_>, wide: At<'_>) -> Fit {
        match &mut self.facts {
            Some(facts) => facts.ask(narrow, wide),
            None => Fit::No,
        }
    }

    /// A step below `parent` whose nodes are to be compared.
    pub const fn child(&self, parent: usize, segment: Segment, nodes: [NodeId; 2], parts: [Option<PartId>; 2]) -> Step {
        let above = &self.slots[parent].step;
        let mut step = Step { parent: Some(parent), segment, nodes, parts, pin: None, pending: true, ..*above };
        if let Some(id) = parts[OLD] {
            let part = &self.graphs[OLD].parts[id];
            step.enclosing = parts[OLD];
            if part.life.will_break.is_some() {
                step.will_break = parts[OLD];
            } else if step.will_break.is_some() && matches!(segment, Segment::Field(_)) {
                step.will_break = self.will_break_over_field(parent);
            }
        }
        step
    }

    /// The `will_break` that covers a field of this object which has none itself.
    ///
    /// The variants of a flattened enum hold the fields beside it too. Its words are then on each variant and on each of
    /// its own fields, so a field without them is one of those others.
    const fn will_break_over_field(&self, object: usize) -> Option<PartId> {
        let mut step = self.step(object);
        while let (Segment::Variant(_), Some(parent), Some(holder)) = (step.segment, step.parent, step.will_break) {
            if matches!(step.parts[OLD], Some(variant) if variant == holder)
                && !has_field_with_note(self.node(object, OLD), &self.graphs[OLD].parts[holder])
            {
                break;
            }
            step = self.step(parent);
        }
        step.will_break
    }

    /// Appends a step. Without room it returns a step that exists, and the walk soon stops.
    pub const fn push(&mut self, step: Step) -> usize {
        if self.len == self.slots.len() {
            self.out_of_room = true;
            return 0;
        }
        self.slots[self.len].step = step;
        self.len += 1;
        self.len - 1
    }

    /// Appends a step that is only a place for a finding or a pair.
    pub const fn mark(&mut self, step: Step) -> usize {
        self.push(Step { pending: false, ..step })
    }

    pub const fn report(&mut self, index: usize, rule: Rule, verdict: Verdict) {
        let step = &self.slots[index].step;
        if step.quiet {
            return;
        }
        let verdict = if step.unsure && matches!(verdict, Verdict::Breaking) { Verdict::Undecided } else { verdict };
        if verdict as u8 > self.worst as u8 {
            self.worst = verdict;
        }
        if self.found == self.findings.len() {
            self.out_of_room = true;
            return;
        }
        self.findings[self.found] = Finding {
            rule,
            verdict,
            direction: step.direction,
            old_part: step.parts[OLD],
            new_part: step.parts[NEW],
            enclosing: step.enclosing,
            will_break: step.will_break,
            place: Place(index),
        };
        self.found += 1;
    }

    /// Reports that `side` has values which the other side lacks: a break if `side` is the sender.
    pub const fn report_surplus(&mut self, index: usize, side: Side, rule: Rule, certain: bool) {
        let verdict = match (side == self.step(index).sender(), certain) {
            (false, _) => Verdict::Compatible,
            (true, false) => Verdict::Undecided,
            (true, true) => Verdict::Breaking,
        };
        self.report(index, rule, verdict);
    }

    /// Reports the gap, if there is one, by which `side` falls outside the other side.
    pub const fn report_gap(&mut self, index: usize, side: Side, gap: Option<Gap>) -> bool {
        let Some(gap) = gap else { return false };
        let rule = if side == OLD { Rule::Narrowed(gap.aspect) } else { Rule::Widened(gap.aspect) };
        self.report_surplus(index, side, rule, gap.certain);
        true
    }

    /// Compares the nodes of every step from `first` on, and of the steps that this adds.
    pub const fn drain(&mut self, first: usize) {
        let mut index = first;
        while index < self.len && !self.out_of_room && !(self.is_on_trial() && matches!(self.worst, Verdict::Breaking))
        {
            if self.slots[index].step.pending {
                self.slots[index].step.pending = false;
                self.visit(index);
            }
            index += 1;
        }
    }

    const fn visit(&mut self, index: usize) {
        let (old, new) = (self.node(index, OLD), self.node(index, NEW));
        // Plain nodes are judged wherever they occur, so that two fields which share one are both reported.
        let are_plain = is_plain(old) && is_plain(new);
        if !are_plain && !self.is_first_visit(index) {
            return;
        }
        match (old.base(), new.base()) {
            (Node::Opaque(_), _) => {}
            // One finding says it all, where one for each variant would each tell a part as if it were the whole.
            (Node::Any, Node::Union(_)) if is_wider_than_all(old, new) => self.compare_scalars(index),
            (Node::Union(_), Node::Any) if is_wider_than_all(new, old) => self.compare_scalars(index),
            (Node::Union(_), _) | (_, Node::Union(_)) => self.compare_variants(index),
            (Node::Object(old), Node::Object(new)) => self.compare_objects(index, [old, new]),
            (Node::List(old), Node::List(new)) => self.compare_lists(index, [old, new]),
            _ => self.compare_scalars(index),
        }
    }

    const fn is_first_visit(&mut self, index: usize) -> bool {
        let step = &self.slots[index].step;
        if step.pin.is_some() {
            return true;
        }
        let bucket = step.hash() % self.slots.len();
        let mut other = self.slots[bucket].bucket;
        while other != NO_STEP {
            if self.slots[other].step.repeats(step) {
                return false;
            }
            other = self.slots[other].next_in_bucket;
        }
        self.slots[index].next_in_bucket = self.slots[bucket].bucket;
        self.slots[bucket].bucket = index;
        true
    }

    /// Takes the steps from `first` on out of the visited set.
    pub const fn forget(&mut self, first: usize) {
        let mut index = first;
        while index < self.len {
            let bucket = self.slots[index].step.hash() % self.slots.len();
            while self.slots[bucket].bucket != NO_STEP && self.slots[bucket].bucket >= first {
                self.slots[bucket].bucket = self.slots[self.slots[bucket].bucket].next_in_bucket;
            }
            index += 1;
        }
    }

    /// Walks `step` to its end, and keeps the result only if it is compatible. `None` if a trial cannot be afforded.
    pub const fn trial(&mut self, step: Step) -> Option<Verdict> {
        let key = [step.sender(), step.nodes[OLD], step.nodes[NEW]];
        let known = self.refuted[step.hash() % REFUTED];
        if step.pin.is_none() && known[0] == key[0] && known[1] == key[1] && known[2] == key[2] {
            return Some(Verdict::Breaking);
        }
        if self.fuel == 0 || self.depth == if self.facts.is_some() { ORACLE_TRIAL_DEPTH } else { COMPILER_TRIAL_DEPTH }
        {
            return None;
        }
        let (len, found, worst) = (self.len, self.found, self.worst);
        (self.depth, self.worst) = (self.depth + 1, Verdict::Compatible);
        self.push(step);
        self.drain(len);
        let verdict = self.worst;
        (self.depth, self.worst) = (self.depth - 1, worst);
        if !matches!(verdict, Verdict::Compatible) {
            self.forget(len);
            self.fuel = self.fuel.saturating_sub(self.len - len);
            (self.len, self.found) = (len, found);
        }
        if matches!(verdict, Verdict::Breaking) && step.pin.is_none() {
            self.refuted[step.hash() % REFUTED] = key;
        }
        Some(verdict)
    }
}

/// Whether a node is a scalar, a list of one, or one that may be null.
const fn is_plain(at: At<'_>) -> bool {
    match at.base() {
        Node::List(list) => list.positions.is_empty() && at.to(list.rest).is_scalar(),
        Node::Union(parts) => match at.graph.slice(*parts) {
            [first, second] => first.name.is_empty() && at.to(first.node).is_scalar() && at.to(second.node).is_scalar(),
            _ => false,
        },
        Node::Object(_) => false,
        _ => true,
    }
}

/// Whether `any` has every value, and no variant of `union` can.
const fn is_wider_than_all(any: At<'_>, union: At<'_>) -> bool {
    any.constraint().is_none() && !any_variant!(union, Node::Any | Node::Union(_) | Node::Opaque(_))
}

const fn has_field_with_note(object: At<'_>, holder: &Part) -> bool {
    let mut fields = object.fields();
    while let (Some(declared), [field, rest @ ..]) = (holder.life.will_break, fields) {
        if matches!(field.life.will_break, Some(own) if same_text(own.note, declared.note)) {
            return true;
        }
        fields = rest;
    }
    false
}
