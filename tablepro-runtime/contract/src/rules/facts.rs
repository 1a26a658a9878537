//! Questions that const evaluation cannot answer, such as whether one pattern includes another.
//!
//! A `const fn` cannot call out, so the walk notes each question and goes on as if all were well. `changes` has an
//! [`Oracle`] answer them and walks again, until nothing new is asked. With no oracle every answer is no.

use super::view::{At, Side};
use crate::{Graph, NodeId};

/// Whether every value of one node is a value of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// All are.
    Yes,
    /// Some value is not.
    No,
    /// It could not be decided.
    Unknown,
}

/// Decides inclusion between sets of strings, and whether one value is in a set.
pub trait Oracle {
    /// Whether every value of `narrow`, a string node or a literal, is a value of `wide`.
    fn fit(&mut self, narrow: (Graph<'_>, NodeId), wide: (Graph<'_>, NodeId)) -> Fit;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fact {
    /// The side of the narrow node, that node, and the wide node of the other side.
    pub question: [usize; 3],
    pub fit: Fit,
}

/// The answers so far, sorted, and after them the questions that are still open.
pub(super) struct Facts<'a> {
    pub table: &'a mut [Fact],
    pub answered: usize,
    /// May pass the end of the table, where questions were dropped.
    pub asked: usize,
}

impl Fact {
    pub const EMPTY: Self = Self { question: [0; 3], fit: Fit::Unknown };
}

impl Facts<'_> {
    pub const fn ask(&mut self, narrow: At<'_>, wide: At<'_>) -> Fit {
        let side: Side = narrow.side;
        let (mut low, mut high) = (0, self.answered);
        while low < high {
            let middle = low.midpoint(high);
            let [its_side, its_narrow, its_wide] = self.table[middle].question;
            let earlier = if its_side != side {
                its_side < side
            } else if its_narrow != narrow.id {
                its_narrow < narrow.id
            } else if its_wide != wide.id {
                its_wide < wide.id
            } else {
                return self.table[middle].fit;
            };
            if earlier { low = middle + 1 } else { high = middle }
        }
        if self.asked < self.table.len() {
            self.table[self.asked].question = [side, narrow.id, wide.id];
        }
        self.asked += 1;
        Fit::Yes
    }
}
