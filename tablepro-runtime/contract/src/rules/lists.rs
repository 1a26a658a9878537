//! The rules for arrays and tuples.

use super::Aspect;
use super::gap::{Gap, gap_unless};
use super::step::Segment;
use super::view::{At, NEW, OLD};
use super::walk::Walk;
use crate::{Count, List, Node, NodeId, PartId};

impl Walk<'_, '_> {
    pub(super) const fn compare_lists(&mut self, index: usize, lists: [&List; 2]) {
        let side = self.step(index).sender();
        let (old, new) = (self.node(index, OLD), self.node(index, NEW));
        self.compare_constraints(index);
        let lengths = [length(old, lists[OLD]), length(new, lists[NEW])];
        if !self.report_gap(index, side, list_gap(lists, lengths, side)) {
            self.report_gap(index, 1 - side, list_gap(lists, lengths, 1 - side));
        }

        let longest = if lengths[OLD].max < lengths[NEW].max { lengths[OLD].max } else { lengths[NEW].max };
        let mut position = 0;
        while (position as u64) < longest {
            let (old_node, old_part) = element(old, lists[OLD], position);
            let (new_node, new_part) = element(new, lists[NEW], position);
            let is_rest = old_part.is_none() && new_part.is_none();
            let segment = if is_rest { Segment::Element } else { Segment::Position(position) };
            self.push(self.child(index, segment, [old_node, new_node], [old_part, new_part]));
            if is_rest {
                break;
            }
            position += 1;
        }
    }
}

const fn list_gap(lists: [&List; 2], lengths: [Count; 2], side: usize) -> Option<Gap> {
    if !lengths[side].is_within(lengths[1 - side]) {
        return Gap::of(Aspect::Length);
    }
    gap_unless(lists[side].unique || !lists[1 - side].unique || lengths[side].max < 2, Aspect::Uniqueness)
}

/// The lengths that a list can really have.
pub(super) const fn length(at: At<'_>, list: &List) -> Count {
    let positions = list.positions.len() as u64;
    if matches!(at.to(list.rest).base(), Node::Never) && positions < list.length.max {
        Count { min: list.length.min, max: positions }
    } else {
        list.length
    }
}

const fn element(at: At<'_>, list: &List, position: usize) -> (NodeId, Option<PartId>) {
    let id = list.positions.start + position;
    if id < list.positions.end { (at.graph.parts[id].node, Some(id)) } else { (list.rest, None) }
}
