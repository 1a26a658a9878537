//! A list of changes for people and for scripts. `tablepro-contract diff` and `contract check` print the same one.

pub(crate) mod blind_spots;
mod change;
mod drift;
mod formats;
mod renames;

pub use self::change::{Change, Witness};
pub use self::drift::drift;
pub use self::formats::{Format, printable};
use crate::rules::{Comparison, Finding, Verdict};
use crate::values::{Matcher, Patterns, Reading};
use crate::witness::{self, Readings};
use crate::{Bump, Version};

/// Witnesses are sought for this many breaks in one item, since each search may visit all of it.
const MOST_WITNESSES: usize = 100;

/// What changed between two catalogs.
#[derive(Clone, Debug)]
pub struct Report {
    /// Every change: by item, and within one item the worst first.
    pub changes: Vec<Change>,
    /// The least version that can hold the changes, where the last one is known.
    pub next_version: Option<Version>,
}

impl Report {
    /// Sorts the changes, and suggests which removed items were renamed.
    #[inline]
    pub(crate) fn new(mut changes: Vec<Change>) -> Self {
        changes.sort_by(|one, other| (one.kind, &one.item, other.verdict).cmp(&(other.kind, &other.item, one.verdict)));
        renames::suggest_for_items(&mut changes);
        Self { changes, next_version: None }
    }

    /// The worst verdict on a change that the lifecycle has not admitted.
    #[inline]
    pub fn verdict(&self) -> Verdict {
        let standing = self.changes.iter().filter(|change| !change.admitted);
        standing.map(|change| change.verdict).max().unwrap_or(Verdict::Compatible)
    }

    /// The size of step that the changes need. An undecided one counts as a break.
    #[inline]
    pub(crate) fn bump(&self) -> Bump {
        let bump = |change: &Change| if change.verdict == Verdict::Compatible { Bump::Minor } else { Bump::Boundary };
        self.changes.iter().map(bump).max().unwrap_or(Bump::Patch)
    }
}

impl Change {
    /// One change for each finding about two compiled or recorded items, in the same order.
    #[inline]
    pub fn all(comparison: &Comparison<'_>) -> Vec<Self> {
        Self::all_with(comparison, [Reading::Arguments; 2], &mut Matcher::default())
    }

    #[inline]
    pub(crate) fn all_with(comparison: &Comparison<'_>, inputs: Readings, patterns: &mut dyn Patterns) -> Vec<Self> {
        let (head, mut searches) = (comparison.new.head, 0);
        let mut found = |finding: &Finding| {
            searches += usize::from(finding.verdict != Verdict::Compatible);
            let value =
                if searches <= MOST_WITNESSES { witness::find(comparison, finding, inputs, patterns) } else { None };
            // A witness settles what the rules could not.
            let finding =
                &Finding { verdict: if value.is_some() { Verdict::Breaking } else { finding.verdict }, ..*finding };
            let (path, sentence) = (comparison.path(finding.place), comparison.sentence(finding));
            Self {
                harm: finding.harm(),
                witness: finding.direction.zip(value).map(|(direction, value)| Witness { direction, value }),
                parameters: renames::parameters(comparison, finding),
                ..Self::new(head.kind, head.name, &path, finding.rule.id(), sentence, finding.verdict)
            }
        };
        let mut changes: Vec<_> = comparison.findings.iter().map(&mut found).collect();
        renames::suggest_for_parts(comparison, &mut changes);
        changes
    }
}
