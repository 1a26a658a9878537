//! A stable sort for cold paths. The standard one is compiled afresh, at 9 kB, for each type and closure.

use std::cmp::Ordering;

pub(crate) fn sorted_by_key<T, K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut keyed: Vec<_> = items.map(|item| (key(&item), Some(item))).collect();
    let order = positions(keyed.len(), &|one, other| keyed[one].0.cmp(&keyed[other].0));
    order.into_iter().filter_map(|position| keyed[position].1.take()).collect()
}

fn positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<_> = (0..count).collect();
    positions.sort_by(|one, other| compare(*one, *other));
    positions
}
