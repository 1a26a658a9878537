//! One place that the walk reaches in the two items, and the room that it takes.

use super::view::{NEW, OLD, Side};
use crate::{Direction, NodeId, PartId};

pub(super) const NO_STEP: usize = usize::MAX;

/// How a step's path goes on from its parent's.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Segment {
    /// `input`, `errors` and the like.
    Root(&'static str),
    Field(&'static str),
    /// Empty for a variant with no tag.
    Variant(&'static str),
    Position(usize),
    Element,
    Key,
    Value,
}

/// One place in the two items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub parent: Option<usize>,
    pub segment: Segment,
    pub direction: Option<Direction>,
    pub nodes: [NodeId; 2],
    pub parts: [Option<PartId>; 2],
    /// The nearest old part at or above it.
    pub(super) enclosing: Option<PartId>,
    /// The nearest such part that declares a break.
    pub(super) will_break: Option<PartId>,
    /// A field of the sender's object, and the one variant of it that this step is about.
    pub pin: Option<(PartId, NodeId)>,
    /// Under an alias, where every finding would repeat one under the primary name.
    pub(super) quiet: bool,
    /// Reached by a guess, so a break here may be no break.
    pub(super) unsure: bool,
    /// Its nodes are still to be compared.
    pub(super) pending: bool,
}

/// Room for one step of a comparison. Slots can be used again once the comparison is dropped.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(super) step: Step,
    /// The visited set is a chained hash table: this is the head of the bucket with this slot's index.
    pub(super) bucket: usize,
    pub(super) next_in_bucket: usize,
}

impl Slot {
    /// An unused slot.
    pub const EMPTY: Self = Self { step: Step::root("", None), bucket: NO_STEP, next_in_bucket: NO_STEP };
}

impl Step {
    pub(super) const fn root(name: &'static str, direction: Option<Direction>) -> Self {
        Self {
            parent: None,
            segment: Segment::Root(name),
            direction,
            nodes: [0; 2],
            parts: [None; 2],
            enclosing: None,
            will_break: None,
            pin: None,
            quiet: false,
            unsure: false,
            pending: false,
        }
    }

    /// The side whose values the other must accept.
    pub const fn sender(&self) -> Side {
        if matches!(self.direction, Some(Direction::Output)) { NEW } else { OLD }
    }

    pub(super) const fn hash(&self) -> usize {
        self.nodes[OLD].wrapping_mul(7919).wrapping_add(self.nodes[NEW].wrapping_mul(104_729))
    }

    pub(super) const fn repeats(&self, other: &Self) -> bool {
        self.nodes[OLD] == other.nodes[OLD]
            && self.nodes[NEW] == other.nodes[NEW]
            && self.sender() == other.sender()
            && (self.quiet == other.quiet && self.unsure == other.unsure)
            && match (self.will_break, other.will_break) {
                (Some(left), Some(right)) => left == right,
                (left, right) => left.is_none() && right.is_none(),
            }
    }
}
