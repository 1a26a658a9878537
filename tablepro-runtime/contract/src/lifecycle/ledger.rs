//! Carries dates from the lock onto the items of this build.

use std::collections::BTreeMap;

use super::{Ruling, Standing};
use crate::rules::Changes;
use crate::{Announcement, Item, ItemBuf, Life, PartId};

/// Gives `new` the dates that the lock holds for it. What is not released yet has none, bar a `since` that names a
/// coming version.
pub fn date(new: &mut ItemBuf, old: Option<Item<'_>>, standing: &Standing) {
    carry(new, old, &[], &|life, _| {
        life.since = life.since.filter(|since| standing.released.is_none_or(|released| *since > released));
    });
}

/// Dates `new` for a release of the current version. `spent` are the rulings on its breaks.
#[cfg(feature = "report")]
#[inline]
pub(crate) fn stamp(new: &mut ItemBuf, old: Option<Item<'_>>, standing: &Standing, spent: &[Ruling]) {
    let now = standing.current;
    carry(new, old, spent, &|life, is_item| {
        // The first release of an existing server takes `since` on trust.
        let stated = life.since.filter(|_| standing.released.is_none()).map(|since| since.min(now));
        life.since = stated.or((is_item || old.is_some()).then_some(now));
    });
    for announcement in announcements(new) {
        announcement.released.get_or_insert(now);
    }
}

fn announcements(item: &mut ItemBuf) -> impl Iterator<Item = &mut Announcement> {
    item.lives_mut().flat_map(|life| [&mut life.deprecated, &mut life.will_break]).flatten()
}

fn carry(new: &mut ItemBuf, old: Option<Item<'_>>, spent: &[Ruling], arrive: &dyn Fn(&mut Life, bool)) {
    announcements(new).for_each(|announcement| announcement.released = None);
    let mut ancestors = vec![Vec::new(); new.graph.parts.len()];
    if let Some(old) = old {
        for pair in Changes::new(old, new.item()).comparison().pairs() {
            let was_spent = spent.contains(&Ruling::Declared(Some(pair.old)));
            ancestors[pair.new].push((old.graph.parts[pair.old].life, was_spent));
        }
    }
    match old {
        Some(old) => inherit(&mut new.head.life, &[(old.head.life, spent.contains(&Ruling::Declared(None)))]),
        None => arrive(&mut new.head.life, true),
    }
    for (part, ancestors) in new.graph.parts.iter_mut().zip(&ancestors) {
        if ancestors.is_empty() { arrive(&mut part.life, false) } else { inherit(&mut part.life, ancestors) }
    }
}

/// Where several released parts became one, an announcement is only as old as the youngest of theirs.
fn inherit(life: &mut Life, ancestors: &[(Life, bool)]) {
    let youngest = |announced: &dyn Fn(&Life) -> Option<Announcement>| {
        let dates = ancestors.iter().map(|(old, _)| announced(old)?.released);
        dates.collect::<Option<Vec<_>>>()?.into_iter().max()
    };
    life.since = ancestors.iter().map(|(old, _)| old.since).min().flatten();
    if let Some(announcement) = &mut life.deprecated {
        announcement.released = youngest(&|old| old.deprecated);
    }
    if let Some(Announcement { note, .. }) = life.will_break {
        // Other words may announce another break, so they start the wait again.
        let same = |old: &Life| old.will_break.filter(|announcement| announcement.note == note);
        if ancestors.iter().any(|(old, spent)| old.spent_break == Some(note) || (*spent && same(old).is_some())) {
            (life.will_break, life.spent_break) = (None, Some(note));
        } else {
            life.will_break = Some(Announcement { note, released: youngest(&same) });
        }
    }
}

/// The first path to each part of an item.
pub fn paths(item: Item<'_>) -> BTreeMap<PartId, String> {
    let changes = Changes::new(item, item);
    let (comparison, mut paths) = (changes.comparison(), BTreeMap::new());
    for pair in comparison.pairs() {
        paths.entry(pair.new).or_insert_with(|| comparison.path(pair.place));
    }
    paths
}
