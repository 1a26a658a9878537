//! The UUIDs of connections, tabs, windows and history entries: read in any case, written in upper case.

use std::fmt;
use std::str::FromStr;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize, Serializer};
use uuid::Uuid;

use crate::error::{Error, Result};

/// An identifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Id(Uuid);

impl Id {
    /// A new identifier.
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }

    /// The identifier that `name` has in every run.
    pub(crate) fn derived_from(name: &str) -> Self {
        Self(Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()))
    }

    /// Reads the value of a tool's parameter.
    pub(crate) fn argument(parameter: &str, value: &str) -> Result<Self> {
        value.parse().map_err(|_| Error::invalid(format!("Invalid UUID for parameter: {parameter}")))
    }
}

impl FromStr for Id {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:X}", self.0.hyphenated())
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl ToSql for Id {
    fn to_sql(&self, parameter: Assign<'_>) -> rusqlite::Result<()> {
        self.to_string().to_sql(parameter)
    }
}

impl FromSql for Id {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
    }
}
