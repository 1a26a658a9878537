//! Announce, Warn, Remove: whether a break that the rules found may be made in this version.
//!
//! Only dates from the lock count, so nothing in the source can shorten the wait. `advice` words the way out of a
//! refusal, and `ledger` carries the dates from one release to the next.

mod advice;
mod ledger;
mod phrases;

pub use ledger::{date, paths, stamp, tombstones};
pub use phrases::{part_phrase, way_forward};

use crate::rules::{Comparison, Finding, Rule, Verdict};
use crate::{
    Announcement, Bump, Direction, Head, Item, Kind, Life, Literal, Message, Node, Part, PartId, Version, same_text,
};

/// Where a build stands in its crate's history.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The crate's version.
    pub current: Version,
    /// The last version in the lock.
    pub released: Option<Version>,
    /// The breaks that may skip the waiting.
    pub waivers: &'static [Waiver],
    /// The features of the lock that this build leaves off.
    pub features_off: &'static [&'static str],
    /// The compiler lets breaks pass, so that `contract check` can report them.
    pub report_only: bool,
}

/// Lets one break skip the waiting, but not the boundary.
#[derive(Clone, Copy, Debug)]
pub struct Waiver {
    /// The item's name, then the path of the break within it.
    pub path: &'static str,
    /// Why it cannot wait.
    pub reason: &'static str,
}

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

/// How far an announcement has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Through the first minor that releases it.
    Announce,
    /// Every later minor.
    Warn,
}

/// The versions in which an announcement reaches each stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// Its stage in this build.
    pub stage: Stage,
    /// The release that carries it first.
    pub announced: Version,
    /// The first version that warns.
    pub warns: Version,
    /// The first version after this one that may make the break.
    pub breaks: Version,
}

impl Ruling {
    /// Whether it is a break that the lifecycle lets through.
    pub const fn is_admitted(self) -> bool {
        matches!(self, Self::Retired | Self::Declared(_) | Self::Follows | Self::Waived(_))
    }
}

impl Standing {
    /// The version that will release what is added now.
    pub const fn coming(&self) -> Version {
        match self.released {
            Some(released) if !self.current.is_later_minor_than(released) => released.next(Bump::Minor),
            _ => self.current,
        }
    }

    /// The schedule of an announcement that the lock dates `released`.
    pub const fn schedule(&self, released: Option<Version>) -> Schedule {
        let announced = if let Some(released) = released { released } else { self.coming() };
        let is_warning = self.current.is_later_minor_than(announced);
        let warns = announced.next(Bump::Minor);
        let (stage, latest) = if is_warning { (Stage::Warn, self.current) } else { (Stage::Announce, warns) };
        Schedule { stage, announced, warns, breaks: latest.next(Bump::Boundary) }
    }

    /// Whether the build leaves off a feature that this needs.
    pub const fn is_dormant(&self, life: &Life) -> bool {
        let mut features = self.features_off;
        while let (Some(needed), [feature, rest @ ..]) = (life.feature, features) {
            if same_text(needed, feature) {
                return true;
            }
            features = rest;
        }
        false
    }

    /// Judges one of the findings of `comparison`.
    pub const fn rule_on(&self, comparison: &Comparison<'_>, finding: &Finding) -> Ruling {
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

    const fn is_at_boundary(&self) -> bool {
        matches!(self.released, Some(released) if self.current.is_boundary_after(released))
    }

    /// Whether a minor in Warn has been released.
    const fn has_warned(&self, announcement: Announcement) -> bool {
        matches!((self.released, announcement.released), (Some(last), Some(announced)) if last.is_later_minor_than(announced))
    }

    /// The note of a `will_break` that the last release spent and a later version still carries.
    pub const fn spent_note(&self, old: &Item<'_>, new: &Item<'_>) -> Option<&'static str> {
        if !matches!(self.released, Some(released) if self.current.is_after(released)) {
            return None;
        }
        let mut index = 0;
        while let Some(life) = nth_life(old, index) {
            if let Some(note) = life.spent_break
                && declares(new, note)
                && !declares(old, note)
            {
                return Some(note);
            }
            index += 1;
        }
        None
    }
}

/// Writes the name by which a waiver admits a finding.
pub const fn write_waiver_path(comparison: &Comparison<'_>, finding: &Finding, message: &mut Message<'_>) {
    let Head { kind, name, .. } = comparison.old.head;
    // A prompt may share its name with a tool.
    message.text(if matches!(kind, Kind::Prompt) { "prompt:" } else { "" }).text(kind.identity(name));
    let mut first = [0; 1];
    let mut probe = Message::new(&mut first);
    comparison.write_path(finding.place, &mut probe);
    comparison.write_path(finding.place, message.text(if probe.is_empty() { "" } else { "." }));
}

/// The released announcement that covers a break, and the ruling that it earns once it has warned.
const fn announcement_of(comparison: &Comparison<'_>, finding: &Finding) -> Option<(Announcement, Ruling)> {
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

/// Whether it removes something that an author can deprecate. An alias shares its words with the name that stays.
const fn needs_deprecation(comparison: &Comparison<'_>, finding: &Finding) -> bool {
    match finding.rule {
        Rule::ItemRemoved => true,
        Rule::AliasRemoved => false,
        _ => finding.is_removal() && matches!(narrowest(comparison, finding), Some(step) if step == finding.place.0),
    }
}

const fn is_about_example(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::ExampleRemoved | Rule::ExampleChanged)
}

/// The step of the nearest released part, at or above a finding, that an author can write an attribute on.
const fn narrowest(comparison: &Comparison<'_>, finding: &Finding) -> Option<usize> {
    let mut index = finding.place.0;
    while let Some(parent) = comparison.step(index).parent
        && !is_about_example(finding)
    {
        if let Some(part) = comparison.step(index).parts[0] {
            let Part { name, node, .. } = comparison.old.graph.parts[part];
            let is_tag = matches!(comparison.old.graph.nodes[node], Node::Literal(Literal::Text(value)) if !same_text(value, name));
            let is_wrapper = matches!(finding.direction, Some(Direction::Output))
                && comparison.step(parent).parent.is_none()
                && same_text(name, crate::normalize::RESULT_KEY);
            if !name.is_empty() && !is_wrapper && !is_tag {
                return Some(index);
            }
        }
        index = parent;
    }
    None
}

/// The released lifecycle words of a part, or else of the item.
pub(crate) const fn life_of<'a>(comparison: &'a Comparison<'_>, part: Option<PartId>) -> &'a Life {
    match part {
        Some(part) => &comparison.old.graph.parts[part].life,
        None => &comparison.old.head.life,
    }
}

/// The lifecycle words of each part, and then of the item.
const fn nth_life<'a>(item: &'a Item<'_>, index: usize) -> Option<&'a Life> {
    if index < item.graph.parts.len() {
        Some(&item.graph.parts[index].life)
    } else if index == item.graph.parts.len() {
        Some(&item.head.life)
    } else {
        None
    }
}

const fn declares(item: &Item<'_>, note: &str) -> bool {
    let mut index = 0;
    while let Some(life) = nth_life(item, index) {
        if matches!(life.will_break, Some(announcement) if same_text(announcement.note, note)) {
            return true;
        }
        index += 1;
    }
    false
}
