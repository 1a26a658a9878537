//! What an application is asked to complete. The method that asks is in `protocol::completion`.

use std::collections::BTreeMap;

/// An argument that a person is typing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The prompt's name, or the resource's URI template.
    pub item: &'static str,
    /// The argument's name.
    pub argument: String,
    /// What has been typed so far.
    pub typed: String,
    /// The arguments that are already filled in.
    pub others: BTreeMap<String, String>,
}
