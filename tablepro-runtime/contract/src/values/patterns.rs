//! What judging a value asks of a regular-expression engine, and the small one that every build has.

use std::collections::HashMap;

use crate::rules::Fit;
use crate::rules::view::At;

/// A regular-expression engine.
pub(crate) trait Patterns {
    /// Whether `pattern` matches somewhere in `text`.
    fn matches(&mut self, pattern: &'static str, text: &str) -> Fit;

    /// A string of `inside` that is not of `outside`, if this engine can find one.
    fn example(&mut self, inside: At<'_>, outside: Option<At<'_>>) -> Option<String>;
}

/// The engine that a server checks arguments with. It can match, but not invent a string.
#[derive(Default)]
pub(crate) struct Matcher(HashMap<&'static str, Option<regex_lite::Regex>>);

impl Patterns for Matcher {
    #[inline]
    fn matches(&mut self, pattern: &'static str, text: &str) -> Fit {
        let regex = self.0.entry(pattern).or_insert_with(|| regex_lite::Regex::new(pattern).ok());
        regex.as_ref().map_or(Fit::Unknown, |regex| regex.is_match(text).into())
    }

    #[inline]
    fn example(&mut self, _: At<'_>, _: Option<At<'_>>) -> Option<String> {
        None
    }
}
