//! Release numbers, and which steps between them may hold what.

use std::fmt;
use std::str::FromStr;

/// A released or coming version. A pre-release is judged as the version it leads to, so it has no place here.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Version {
    /// The first number.
    pub major: u64,
    /// The second number.
    pub minor: u64,
    /// The third number.
    pub patch: u64,
}

/// The size of a step between two versions, by what it may contain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bump {
    /// No change to the contract.
    Patch,
    /// Compatible changes and new deprecations.
    Minor,
    /// Breaks that went through the lifecycle: a major, or a minor while the major is 0.
    Boundary,
}

impl Version {
    /// The version `major.minor.patch`.
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self { major, minor, patch }
    }

    /// Whether this version belongs to a later minor than `other`.
    pub(crate) const fn is_later_minor_than(self, other: Self) -> bool {
        self.major > other.major || (self.major == other.major && self.minor > other.minor)
    }

    /// `self > other`, for const evaluation.
    pub(crate) const fn is_after(self, other: Self) -> bool {
        self.is_later_minor_than(other) || (!other.is_later_minor_than(self) && self.patch > other.patch)
    }

    /// Whether a boundary lies between `released` and this version.
    pub(crate) const fn is_boundary_after(self, released: Self) -> bool {
        self.major > released.major || (self.major == 0 && self.is_later_minor_than(released))
    }

    /// Its first two numbers, as in `0.4`.
    pub fn minor(self) -> String {
        format!("{}.{}", self.major, self.minor)
    }

    /// The smallest later version that may hold changes of this size.
    pub const fn next(self, bump: Bump) -> Self {
        match bump {
            Bump::Patch => Self::new(self.major, self.minor, self.patch.saturating_add(1)),
            Bump::Boundary if self.major > 0 => Self::new(self.major.saturating_add(1), 0, 0),
            Bump::Minor | Bump::Boundary => Self::new(self.major, self.minor.saturating_add(1), 0),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

impl FromStr for Version {
    type Err = String;

    /// Reads `0.4` as well as any semantic version, whose pre-release and build parts are dropped.
    fn from_str(text: &str) -> Result<Self, String> {
        semver::Version::parse(text)
            .or_else(|_| semver::Version::parse(&format!("{text}.0")))
            .map(|version| Self::new(version.major, version.minor, version.patch))
            .map_err(|_| format!("`{text}` is not a version such as \"0.4\" or \"1.2.3\""))
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
