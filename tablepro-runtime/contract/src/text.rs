//! Strings as const evaluation needs them: compared without traits, and `'static`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Whether two strings are equal.
pub const fn same_text(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    // Slice patterns cost the const interpreter far fewer steps than indexing.
    while let ([first, left_rest @ ..], [second, right_rest @ ..]) = (left, right) {
        if *first != *second {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    matches!((left, right), ([], []))
}

pub(crate) const fn same_option(left: Option<&str>, right: Option<&str>) -> bool {
    match (left, right) {
        (Some(left), Some(right)) => same_text(left, right),
        (None, None) => true,
        _ => false,
    }
}

pub(crate) const fn precedes(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([first, left_rest @ ..], [second, right_rest @ ..]) = (left, right) {
        if *first != *second {
            return *first < *second;
        }
        (left, right) = (left_rest, right_rest);
    }
    !right.is_empty()
}

/// Keeps `text` for the rest of the process, once, so that nodes read at run time look like compiled ones.
pub fn intern(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text).copied().unwrap_or_else(|| {
        let text = &*String::leak(text.to_owned());
        kept.insert(text);
        text
    })
}
