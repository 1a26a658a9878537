//! Where a build stands among its releases, and how far that has brought each announcement.

use crate::{Announcement, Bump, Item, Life, Version, same_text};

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

impl Standing {
    /// The version that will release what is added now.
    const fn coming(&self) -> Version {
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
    pub(crate) const fn is_dormant(&self, life: &Life) -> bool {
        let mut features = self.features_off;
        while let (Some(needed), [feature, rest @ ..]) = (life.feature, features) {
            if same_text(needed, feature) {
                return true;
            }
            features = rest;
        }
        false
    }

    pub(super) const fn is_at_boundary(&self) -> bool {
        matches!(self.released, Some(released) if self.current.is_boundary_after(released))
    }

    /// Whether a minor in Warn has been released.
    pub(super) const fn has_warned(&self, announcement: Announcement) -> bool {
        matches!((self.released, announcement.released), (Some(last), Some(announced)) if last.is_later_minor_than(announced))
    }

    /// The note of a `will_break` that the last release spent and a later version still carries.
    pub(crate) const fn spent_note(&self, old: &Item<'_>, new: &Item<'_>) -> Option<&'static str> {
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
