//! What is known of a token, which is everything but its text.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tablepro_runtime::Caller;

use crate::access::{Grant, Scope};
use crate::error::{Error, Result};
use crate::id::Id;

/// What a new token is to allow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// The most that it may do.
    pub scope: Scope,
    /// The only connections that it may know of; `None` for all.
    pub connections: Option<BTreeSet<Id>>,
    /// How many seconds it lasts; `None` for ever.
    pub seconds: Option<u64>,
}

/// A token as it was when it was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Token {
    /// What the activity log knows it by.
    pub id: Id,
    /// What people call it. No two active tokens share a name.
    pub name: String,
    /// The first characters of its text.
    pub prefix: String,
    /// The most that it may do.
    pub scope: Scope,
    /// The only connections that it may know of; `None` for all.
    pub connections: Option<BTreeSet<Id>>,
    /// When it was made.
    pub created: Timestamp,
    /// When it was last used, to the minute.
    pub last_used: Option<Timestamp>,
    /// When it stops working.
    pub expires: Option<Timestamp>,
    /// Whether it works.
    pub status: Status,
}

/// Whether a token works.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    /// It does.
    Active,
    /// Its time is up.
    Expired,
    /// Someone ended it.
    Revoked,
}

impl Terms {
    /// Reads a lifetime such as `30d`, `12h` or `never`, as seconds.
    pub(crate) fn parse_lifetime(text: &str) -> Result<Option<u64>, &'static str> {
        if text.eq_ignore_ascii_case("never") {
            return Ok(None);
        }
        let seconds = humantime::parse_duration(text).map_or(0, |lifetime| lifetime.as_secs());
        if seconds > 0 { Ok(Some(seconds)) } else { Err("expected a length of time such as 12h or 30d, or `never`") }
    }
}

impl Token {
    pub(super) fn new(name: &str, prefix: &str, Terms { scope, connections, seconds }: Terms) -> Result<Self> {
        let created = Timestamp::now();
        let expires = seconds.map(|seconds| created.checked_add(Duration::from_secs(seconds))).transpose();
        let expires = expires.map_err(|_| Error::invalid("that expiry is too far off; use `never`"))?;
        let (id, name, prefix) = (Id::random(), name.to_owned(), prefix.to_owned());
        Ok(Self { id, name, prefix, scope, connections, created, last_used: None, expires, status: Status::Active })
    }

    /// Whoever bears it.
    pub(crate) fn caller(&self) -> Caller {
        let grant = Grant { name: self.name.clone(), scope: self.scope, connections: self.connections.clone() };
        grant.into_caller(self.id.to_string())
    }
}
