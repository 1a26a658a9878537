//! Matches declared patterns, compiling each once.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use regex_lite::{Error, Regex};

type Compiled = &'static Result<Regex, Error>;

/// The regular expression for `pattern`, or why there is none.
pub(crate) fn compiled(pattern: &'static str) -> Compiled {
    static KEPT: RwLock<BTreeMap<&str, Compiled>> = RwLock::new(BTreeMap::new());
    let known = KEPT.read().unwrap_or_else(PoisonError::into_inner).get(pattern).copied();
    known.unwrap_or_else(|| {
        let mut kept = KEPT.write().unwrap_or_else(PoisonError::into_inner);
        *kept.entry(pattern).or_insert_with(|| Box::leak(Box::new(Regex::new(pattern))))
    })
}

/// Whether `pattern` matches somewhere in `text`. A pattern that does not compile lets nothing through.
pub(crate) fn matches(pattern: &'static str, text: &str) -> bool {
    compiled(pattern).as_ref().is_ok_and(|regex| regex.is_match(text))
}
