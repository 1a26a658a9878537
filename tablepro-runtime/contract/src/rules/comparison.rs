//! The way into the rules, and what they hand back: findings, matched pairs and their paths.

use super::facts::Facts;
use super::step::{Segment, Slot, Step};
use super::view::{At, NEW, OLD, Side};
use super::walk::Walk;
use super::{Finding, Place, Rule, Verdict};
use crate::{Item, Message, PartId, same_text};

/// A longer path keeps its root and this many segments from its end.
const LONGEST_PATH: usize = 64;

/// An old part and the new part that it became. A part of a shared type may be in several pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The old part.
    pub old: PartId,
    /// The new part.
    pub new: PartId,
    /// Where they are.
    pub place: Place,
}

/// What changed between two versions of an item.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The item as it was; for a new item, the item as it is.
    pub old: Item<'a>,
    /// The item as it is; for a removed item, the item as it was.
    pub new: Item<'a>,
    /// Every change.
    pub findings: &'a [Finding],
    pub(super) slots: &'a [Slot],
}

/// Compares two versions of an item, or returns `None` if `slots` or `findings` is too short.
///
/// Without unions of untagged objects it takes about one slot for each part and node of the larger graph, and one more
/// for each finding.
pub const fn compare<'a>(
    old: Item<'a>,
    new: Item<'a>,
    slots: &'a mut [Slot],
    findings: &'a mut [Finding],
) -> Option<Comparison<'a>> {
    match run(old, new, slots, findings, None) {
        Some(used) => Some(Comparison {
            old,
            new,
            findings: findings.split_at(used.findings).0,
            slots: slots.split_at(used.slots).0,
        }),
        None => None,
    }
}

/// The one finding about an item that is new.
pub const fn added(item: Item<'_>) -> Comparison<'_> {
    let findings = const { &[Finding::about_item(Rule::ItemAdded, Verdict::Compatible)] };
    Comparison { old: item, new: item, findings, slots: &[Slot::EMPTY] }
}

/// The one finding about an item that is gone.
pub const fn removed(item: Item<'_>) -> Comparison<'_> {
    let findings = const { &[Finding::about_item(Rule::ItemRemoved, Verdict::Breaking)] };
    Comparison { old: item, new: item, findings, slots: &[Slot::EMPTY] }
}

/// How much of each table a walk filled.
pub(super) struct Used {
    pub slots: usize,
    pub findings: usize,
    pub facts: usize,
}

pub(super) const fn run<'room>(
    old: Item<'_>,
    new: Item<'_>,
    slots: &'room mut [Slot],
    findings: &'room mut [Finding],
    facts: Option<Facts<'room>>,
) -> Option<Used> {
    if slots.is_empty() {
        return None;
    }
    let mut walk = Walk::new([old.graph, new.graph], slots, findings);
    walk.facts = facts;
    walk.compare_heads(&old.head, &new.head);
    walk.forget(0);
    let facts = if let Some(facts) = &walk.facts { facts.asked } else { 0 };
    if walk.out_of_room { None } else { Some(Used { slots: walk.len, findings: walk.found, facts }) }
}

impl<'a> Comparison<'a> {
    /// Every old part that has a new one, nearest the root first.
    pub(crate) fn pairs(self) -> impl Iterator<Item = Pair> + 'a {
        self.slots.iter().enumerate().filter_map(|(index, slot)| {
            Some(Pair { old: slot.step.parts[OLD]?, new: slot.step.parts[NEW]?, place: Place(index) })
        })
    }

    /// The path of a place.
    pub fn path(&self, place: Place) -> String {
        Message::build(|message| self.write_path(place, message))
    }

    /// Writes the path of a place: empty for the item, else such as `input.filter.range.end`, `output.books[].year`,
    /// `input.shape(circle).radius`, `input.format(xml)`, `output.counts.*`, `errors.CODE` or `hints.read_only`.
    pub(crate) const fn write_path(&self, place: Place, message: &mut Message<'_>) {
        self.write_segments(place.0, true, message);
    }

    pub(crate) const fn step(&self, index: usize) -> &'a Step {
        &self.slots[index].step
    }

    pub(crate) const fn at(&self, index: usize, side: Side) -> At<'a> {
        let graph = if side == OLD { self.old.graph } else { self.new.graph };
        At { graph, side, id: self.step(index).nodes[side] }
    }

    /// A step and those above it.
    #[cfg(feature = "report")]
    pub(crate) fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.step(*index).parent)
    }

    pub(super) const fn write_segments(&self, index: usize, with_root: bool, message: &mut Message<'_>) {
        let (mut trail, mut len, mut root) = ([Segment::Element; LONGEST_PATH], 0, index);
        while let Some(parent) = self.step(root).parent {
            if len < LONGEST_PATH {
                trail[len] = self.step(root).segment;
            }
            (len, root) = (len + 1, parent);
        }
        if with_root && let Segment::Root(name) = self.step(root).segment {
            message.text(name);
        }
        let mut dot = if with_root { "." } else { "" };
        if len > LONGEST_PATH {
            message.text(dot).text("…");
            (len, dot) = (LONGEST_PATH, ".");
        }
        while len > 0 {
            len -= 1;
            match trail[len] {
                Segment::Root(_) => continue,
                Segment::Variant(name) if name.is_empty() => continue,
                // An externally tagged variant is named by its one key.
                Segment::Variant(name)
                    if len > 0 && matches!(trail[len - 1], Segment::Field(key) if same_text(key, name)) =>
                {
                    continue;
                }
                Segment::Variant(name) => message.text("(").text(name).text(")"),
                Segment::Field(name) => message.text(dot).text(name),
                Segment::Position(position) => message.text("[").integer(position as i128).text("]"),
                Segment::Element => message.text("[]"),
                Segment::Key => message.text("{key}"),
                Segment::Value => message.text(dot).text("*"),
            };
            dot = ".";
        }
    }
}
