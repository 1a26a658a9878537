//! What the lifecycle words say about an item or one of its parts. Judging them is the job of `lifecycle`.

use crate::Version;

/// The lifecycle words on an item or a part. Dates in an [`Announcement`] come from the lock alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Life {
    /// When it arrived.
    pub since: Option<Version>,
    /// Set once it is on its way out.
    pub deprecated: Option<Announcement>,
    /// The wire name of what replaces it.
    pub replacement: Option<&'static str>,
    /// Set once a break that is no removal has been declared on it.
    pub will_break: Option<Announcement>,
    /// In the lock only: the note of a `will_break` whose break the last release made.
    pub spent_break: Option<&'static str>,
    /// The cargo feature without which it is absent.
    pub feature: Option<&'static str>,
    /// An output field that is sent, but neither documented nor promised.
    pub unstable: bool,
}

/// A deprecation or a declared break.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Announcement {
    /// The author's words; empty where the replacement says it all.
    pub note: &'static str,
    /// The release that first carried it; `None` until there is one.
    pub released: Option<Version>,
}

impl Life {
    /// No lifecycle word at all.
    pub const NONE: Self = Self {
        since: None,
        deprecated: None,
        replacement: None,
        will_break: None,
        spent_break: None,
        feature: None,
        unstable: false,
    };

    /// Whether a use earns a notice.
    pub const fn is_announced(&self) -> bool {
        self.deprecated.is_some() || self.will_break.is_some()
    }
}
