//! Admits or refuses each break, by its announcement or a waiver.

use super::Standing;
use super::coverage::{is_about_example, life_of, narrowest, needs_deprecation};
use crate::rules::{Comparison, Finding, Verdict};
use crate::{Announcement, Head, Kind, Message, PartId, same_text};

/// What the lifecycle makes of a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It hurts nobody.
    Compatible,
    /// Nothing changed: the build only leaves off the feature that the part needs.
    Dormant,
    /// A removal that was announced and warned of.
    Retired,
    /// A break that the `will_break` on this part, or else on the item, announced and warned of.
    Declared(Option<PartId>),
    /// An example that goes with another admitted break of its item.
    Follows,
    /// A break that the waiver with this index names.
    Waived(usize),
    /// A break that may not be made.
    Refused,
}

impl Ruling {
    /// Whether it is a break that the lifecycle lets through.
    pub(crate) const fn is_admitted(self) -> bool {
        matches!(self, Self::Retired | Self::Declared(_) | Self::Follows | Self::Waived(_))
    }
}

impl Standing {
    /// Judges one of the findings of `comparison`.
    pub(crate) const fn rule_on(&self, comparison: &Comparison<'_>, finding: &Finding) -> Ruling {
        let ruling = self.rule_on_alone(comparison, finding);
        let mut others = comparison.findings;
        while let (Ruling::Refused, true, [other, rest @ ..]) = (ruling, is_about_example(finding), others) {
            if !is_about_example(other) && self.rule_on_alone(comparison, other).is_admitted() {
                return Ruling::Follows;
            }
            others = rest;
        }
        ruling
    }

    const fn rule_on_alone(&self, comparison: &Comparison<'_>, finding: &Finding) -> Ruling {
        if finding.is_removal() && self.is_dormant(life_of(comparison, finding.old_part)) {
            return Ruling::Dormant;
        }
        if matches!(finding.verdict, Verdict::Compatible) {
            return Ruling::Compatible;
        }
        if !self.is_at_boundary() {
            return Ruling::Refused;
        }
        if let Some((announcement, ruling)) = announcement_of(comparison, finding)
            && self.has_warned(announcement)
        {
            return ruling;
        }
        let mut index = 0;
        while index < self.waivers.len() {
            let mut bytes = [0; 1024];
            let mut path = Message::new(&mut bytes);
            write_waiver_path(comparison, finding, &mut path);
            if same_text(path.as_str(), self.waivers[index].path) {
                return Ruling::Waived(index);
            }
            index += 1;
        }
        Ruling::Refused
    }
}

/// Writes the name by which a waiver admits a finding.
pub(crate) const fn write_waiver_path(comparison: &Comparison<'_>, finding: &Finding, message: &mut Message<'_>) {
    let Head { kind, name, .. } = comparison.old.head;
    // A prompt may share its name with a tool.
    message.text(if matches!(kind, Kind::Prompt) { "prompt:" } else { "" }).text(kind.identity(name));
    let mut first = [0; 1];
    let mut probe = Message::new(&mut first);
    comparison.write_path(finding.place, &mut probe);
    comparison.write_path(finding.place, message.text(if probe.is_empty() { "" } else { "." }));
}

/// The released announcement that covers a break, and the ruling that it earns once it has warned.
pub(super) const fn announcement_of(comparison: &Comparison<'_>, finding: &Finding) -> Option<(Announcement, Ruling)> {
    if finding.is_removal()
        && let Some(announcement) = life_of(comparison, finding.old_part).deprecated
    {
        return Some((announcement, Ruling::Retired));
    }
    let holder = match (finding.will_break, finding.old_part) {
        (Some(holder), Some(part)) if holder == part && needs_deprecation(comparison, finding) => return None,
        (Some(holder), _) => Some(holder),
        (None, _) if !needs_deprecation(comparison, finding) && narrowest(comparison, finding).is_none() => None,
        (None, _) => return None,
    };
    match life_of(comparison, holder).will_break {
        Some(announcement) => Some((announcement, Ruling::Declared(holder))),
        None => None,
    }
}
