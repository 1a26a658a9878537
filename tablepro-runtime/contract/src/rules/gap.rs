//! What the rules for one kind of node tell the walk.

use super::{Aspect, Fit};

/// How one set of values falls outside another.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub aspect: Aspect,
    pub certain: bool,
}

impl Gap {
    pub const fn of(aspect: Aspect) -> Option<Self> {
        Some(Self { aspect, certain: true })
    }

    pub const fn unless(fit: Fit, aspect: Aspect) -> Option<Self> {
        match fit {
            Fit::Yes => None,
            Fit::No => Self::of(aspect),
            Fit::Unknown => Some(Self { aspect, certain: false }),
        }
    }
}

pub(super) const fn gap_unless(fits: bool, aspect: Aspect) -> Option<Gap> {
    if fits { None } else { Gap::of(aspect) }
}
