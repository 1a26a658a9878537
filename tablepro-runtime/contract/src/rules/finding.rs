//! One change that the rules found. Its words are the job of `wording`.

use super::{Rule, Verdict};
use crate::{Direction, PartId};

/// A place in the two items, which the comparison that it came from can write as a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(pub(crate) usize);

/// One change.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// What changed.
    pub rule: Rule,
    /// What that means for clients.
    pub verdict: Verdict,
    /// `None` for the item itself, a hint, an error code or an example.
    pub direction: Option<Direction>,
    /// The old part that it is about.
    pub old_part: Option<PartId>,
    /// The new part that it is about.
    pub new_part: Option<PartId>,
    /// The nearest old part at or above it; `None` where it sits at the item itself.
    pub enclosing: Option<PartId>,
    /// The nearest old part at or above it whose `will_break` is set.
    pub will_break: Option<PartId>,
    /// Where it is.
    pub place: Place,
}

impl Finding {
    /// Room for a finding.
    pub const EMPTY: Self = Self::about_item(Rule::ItemAdded, Verdict::Compatible);

    pub(super) const fn about_item(rule: Rule, verdict: Verdict) -> Self {
        let (old_part, new_part, enclosing, will_break) = (None, None, None, None);
        Self { rule, verdict, direction: None, old_part, new_part, enclosing, will_break, place: Place(0) }
    }

    /// Whether it is the removal of `old_part` (a field, a variant, an alias or an error code) or of the whole item.
    pub(crate) const fn is_removal(&self) -> bool {
        match self.rule {
            Rule::ItemRemoved => true,
            Rule::FieldRemoved | Rule::VariantRemoved | Rule::AliasRemoved | Rule::ErrorRemoved => {
                self.old_part.is_some()
            }
            _ => false,
        }
    }
}
