//! Finds what no run of `contract release` could have done to a lock.

use super::Review;
use crate::lifecycle::{self, Standing};
use crate::{Announcement, Lock, Released};

impl Lock {
    /// How this lock differs from anything that releases could have made of an `earlier` one.
    #[inline]
    pub fn audit(&self, earlier: &Self, standing: &Standing) -> Vec<String> {
        let Some(last) = earlier.released() else { return Vec::new() };
        if !self.releases.starts_with(&earlier.releases) {
            return vec![format!("it does not hold every release up to {last}")];
        }
        let Some(current) = self.released().filter(|current| *current > last) else {
            let is_same = self.render() == earlier.render();
            return if is_same { Vec::new() } else { vec![format!("it was changed after {last} without a release")] };
        };
        let standing = Standing { current, released: Some(last), features_off: &[], ..*standing };
        let review = Review::new(earlier, self.items.clone(), &standing);
        let dropped = review.refused().map(|change| format!("in `{}`, {}", change.item, change.sentence));
        let backdated = self.items.iter().filter(|released| is_backdated(released, earlier, &standing));
        let backdated = backdated
            .map(|released| format!("`{}` has an announcement that {last} did not make", released.item.head.name));
        dropped.chain(backdated).collect()
    }
}

#[inline]
fn is_backdated(Released { item, .. }: &Released, earlier: &Lock, standing: &Standing) -> bool {
    let mut honest = item.clone();
    let old = earlier.find(item.head.kind, item.head.name).map(|old| old.item.item());
    lifecycle::date(&mut honest, old, standing);
    let differs = |claimed: Option<Announcement>, honest: Option<Announcement>| {
        claimed.is_some_and(|claimed| claimed.released <= standing.released) && claimed != honest
    };
    item.item().lives().zip(honest.item().lives()).any(|(claimed, honest)| {
        differs(claimed.deprecated, honest.deprecated) || differs(claimed.will_break, honest.will_break)
    })
}
