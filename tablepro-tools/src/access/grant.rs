//! What a caller has been allowed, whatever each connection's settings say.

use std::collections::BTreeSet;
use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::id::Id;
use crate::text::setting_name;

/// The most that a caller may do, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "camelCase")]
#[value(rename_all = "camelCase")]
pub enum Scope {
    /// Reads.
    ReadOnly,
    /// Also writes, `disconnect` and `switch_*`.
    ReadWrite,
    /// Also destructive statements.
    FullAccess,
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&setting_name(self))
    }
}

/// What a caller has been allowed: by its token, or by having started the server.
#[derive(Debug, Clone)]
pub struct Grant {
    /// Who it is, for the person who is asked about it.
    pub name: String,
    /// The most that it may do.
    pub scope: Scope,
    /// The only connections that it may know of; `None` for all.
    pub connections: Option<BTreeSet<Id>>,
}

impl Grant {
    /// Every scope on every connection, as on stdio. The connections' own settings still apply.
    pub fn unrestricted(name: impl Into<String>) -> Self {
        Self { name: name.into(), scope: Scope::FullAccess, connections: None }
    }

    /// The authenticated caller `id` that carries this grant, with the scopes that tools and resources ask for.
    pub fn into_caller(self, id: impl Into<String>) -> tablepro_runtime::Caller {
        let scopes = ["tools:read", "resources:read", "tools:write", "admin"];
        let held = match self.scope {
            Scope::ReadOnly => &scopes[..2],
            Scope::ReadWrite => &scopes[..3],
            Scope::FullAccess => &scopes[..],
        };
        tablepro_runtime::Caller::new(id).with_name(&self.name).with_scopes(held.iter().copied()).with_data(self)
    }

    pub(super) fn covers(&self, connection: Id) -> bool {
        self.connections.as_ref().is_none_or(|allowed| allowed.contains(&connection))
    }
}
