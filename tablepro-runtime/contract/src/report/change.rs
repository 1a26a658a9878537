//! One line of a report.

use serde_json::Value;

use crate::rules::Verdict;
use crate::{Direction, Kind};

/// One change.
#[derive(Clone, Debug)]
pub struct Change {
    /// The kind of the item.
    pub kind: Kind,
    /// The item's name.
    pub item: String,
    /// Where in the item; empty for the item itself.
    pub path: String,
    /// The id of the rule that found it.
    pub rule: &'static str,
    /// What changed.
    pub sentence: String,
    /// What that means for clients.
    pub verdict: Verdict,
    /// Who is hurt; empty if nobody is.
    pub harm: &'static str,
    /// A value that shows the break.
    pub witness: Option<Witness>,
    /// For a removal, the new name that it most likely has.
    pub renamed_to: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether it is a break that the lifecycle lets through.
    pub admitted: bool,
    /// For an item that came or went, the names of its parameters, by which a renamed one is known.
    pub(super) parameters: Vec<&'static str>,
}

/// A value that shows a break.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// [`Direction::Input`] for arguments that worked and now fail, [`Direction::Output`] for a result that no client
    /// was promised.
    pub direction: Direction,
    /// The whole arguments, or the whole structured result.
    pub value: Value,
}

impl Change {
    /// A change that no comparison found, such as a new deprecation.
    #[inline]
    pub(crate) fn new(
        kind: Kind,
        item: &str,
        path: &str,
        rule: &'static str,
        sentence: String,
        verdict: Verdict,
    ) -> Self {
        let (item, path) = (item.to_owned(), path.to_owned());
        let (harm, witness, renamed_to, help, admitted, parameters) = Default::default();
        Self { kind, item, path, rule, sentence, verdict, harm, witness, renamed_to, help, admitted, parameters }
    }
}
