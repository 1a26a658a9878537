//! Reviews a build against a lock: what changed, which version that needs, and the lock that a release would write.

mod audit;
mod changelog;
mod changes;

pub use changelog::add_to_changelog;
pub use changes::{Judged, Section};

use crate::lifecycle::{self, Ruling, Standing};
use crate::lower::expand;
use crate::report::{Change, Report};
use crate::rules::{self, Changes, Comparison};
use crate::{Bump, Lock, Released, Tombstone};

/// A build, held against a lock.
#[derive(Clone, Debug)]
pub struct Review {
    /// Every change, by item.
    pub changes: Vec<Judged>,
    standing: Standing,
    next: Lock,
    /// Items that changed while a feature of theirs was off, with that feature.
    half_seen: Vec<(&'static str, &'static str)>,
}

/// What `contract release` is to do.
#[derive(Clone, Debug)]
pub enum Release {
    /// The lock holds this version already.
    Recorded,
    /// Write this lock.
    Record(Lock),
}

impl Review {
    /// Compares the items of a build, sorted by [`Head::key`](crate::Head::key), with a lock.
    #[inline]
    pub fn new(lock: &Lock, items: Vec<Released>, standing: &Standing) -> Self {
        let standing = Standing { released: lock.released(), ..*standing };
        let next = Lock { releases: lock.releases.clone(), removed: lock.removed.clone(), ..Lock::default() };
        let mut review = Self { changes: Vec::new(), standing, next, half_seen: Vec::new() };
        let is_kept =
            |old: &Released| items.binary_search_by_key(&old.item.head.key(), |new| new.item.head.key()).is_ok();
        for old in lock.items.iter().filter(|old| !is_kept(old)) {
            if review.take_in(&rules::removed(old.item.item())) == [Ruling::Dormant] {
                review.next.items.push(old.clone());
            }
        }
        for new in items {
            review.item(lock.find(new.item.head.kind, new.item.head.name), new);
        }
        review.changes.sort_by_cached_key(|judged| (judged.change.kind, judged.change.item.clone()));
        review.next.items.sort_by_key(|released| released.item.head.key());
        review
    }

    #[inline]
    fn item(&mut self, old: Option<&Released>, mut new: Released) {
        let (known, old_item) = (self.changes.len(), old.map(|old| old.item.item()));
        let rulings = match old {
            Some(old) => {
                let [old, new] = [&old.item, &new.item].map(expand);
                self.take_in(&Changes::new(old.item(), new.item()).comparison())
            }
            None => self.take_in(&rules::added(new.item.item())),
        };
        let mut dated = new.item.clone();
        lifecycle::date(&mut dated, old_item, &self.standing);
        self.changes.extend(changes::announcements(old_item, dated.item(), &self.standing));

        let mut lives = old_item.iter().flat_map(|old| old.graph.parts).map(|part| part.life);
        if let Some(old) = old.filter(|_| rulings.contains(&Ruling::Dormant)) {
            let feature = lives.find(|life| self.standing.is_dormant(life)).and_then(|life| life.feature);
            self.half_seen
                .extend(feature.filter(|_| self.changes.len() > known).map(|feature| (old.item.head.name, feature)));
            self.next.items.push(old.clone());
            return;
        }
        lifecycle::stamp(&mut new.item, old_item, &self.standing, &rulings);
        // A spent `will_break` becomes an error with the version alone, which no fingerprint sees.
        if new.item.item().lives().any(|life| life.spent_break.is_some()) {
            new.fingerprint = None;
        }
        self.next.items.push(new);
    }

    /// Notes a comparison's changes and removals, and returns the ruling on each finding.
    #[inline]
    fn take_in(&mut self, comparison: &Comparison<'_>) -> Vec<Ruling> {
        let found = Change::all(comparison).into_iter().zip(comparison.findings);
        let judged: Vec<_> =
            found.map(|(change, finding)| Judged::new(change, comparison, finding, &self.standing)).collect();
        let rulings = judged.iter().map(|judged| judged.ruling).collect();
        self.changes.extend(judged.into_iter().filter(|judged| judged.ruling != Ruling::Dormant));
        self.next.removed.extend(lifecycle::tombstones(comparison, &self.standing));
        rulings
    }

    /// The breaks that may not be made.
    #[inline]
    pub fn refused(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|judged| judged.ruling == Ruling::Refused).map(|judged| &judged.change)
    }

    /// The changes, and the least version that can release them. The first release may be any.
    #[inline]
    pub fn report(&self) -> Report {
        let report = Report::new(self.changes.iter().map(|judged| judged.change.clone()).collect());
        Report { next_version: self.standing.released.map(|released| released.next(report.bump())), ..report }
    }

    /// Decides on a release of the current version.
    ///
    /// # Errors
    /// Why that version cannot be released, and what to do.
    #[inline]
    pub fn release(&self) -> Result<Release, String> {
        let Standing { current, released, waivers, .. } = self.standing;
        if self.refused().next().is_some() {
            return Err("a break has not been through the lifecycle; `contract check` says what to do".to_owned());
        }
        if released == Some(current) && self.changes.is_empty() {
            return Ok(Release::Recorded);
        }
        let report = self.report();
        if let (Some(released), Some(needed)) = (released, report.next_version)
            && current < needed
        {
            let reason = match report.bump() {
                Bump::Patch => "the versions go backwards",
                Bump::Minor => "the contract has compatible changes, which need a minor bump",
                Bump::Boundary => "the contract has breaks, which need a boundary",
            };
            return Err(format!(
                "{current} cannot follow {released}: {reason}\nhelp: set the version in Cargo.toml to {needed}"
            ));
        }
        if let Some((item, feature)) = self.half_seen.first() {
            return Err(format!(
                "`{item}` has changed, and this build lacks part of it\nhelp: run the release with `--features {feature}`"
            ));
        }
        let is_used = |index| self.changes.iter().any(|judged| judged.ruling == Ruling::Waived(index));
        if let Some(idle) = (0..waivers.len()).find(|index| !is_used(*index)) {
            return Err(format!(
                "the waiver for `{}` admits no break, and must not wait for one\nhelp: remove it",
                waivers[idle].path
            ));
        }
        let mut next = self.next.clone();
        next.releases.push(current);
        next.spent_waivers = waivers.iter().map(|waiver| waiver.path.to_owned()).collect();
        next.spent_waivers.sort();
        next.removed.sort_by(|one: &Tombstone, other| (one.removed, one).cmp(&(other.removed, other)));
        Ok(Release::Record(next))
    }
}
