//! Where a server keeps its lists, ready to send. `protocol::listing` writes them.

use std::sync::{Arc, OnceLock};

use crate::Revision;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum List {
    Tools,
    Resources,
    Templates,
    Prompts,
}

type Pages = OnceLock<Vec<Arc<str>>>;

/// The pages of each list, for each revision.
#[derive(Default)]
pub(crate) struct Listings([[Pages; Revision::ALL.len()]; 4]);

impl Listings {
    pub(crate) fn pages(&self, list: List, revision: Revision) -> &Pages {
        &self.0[list as usize][revision as usize]
    }
}
