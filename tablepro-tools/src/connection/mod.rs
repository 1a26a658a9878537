//! What is known about a database before it is opened: where it is, how to log in, and what clients may do with it.
//!
//! `access` enforces the settings, `store` keeps the saved connections, and `engine` opens them.

mod password;
mod settings;
mod target;
mod url;

pub use password::{Password, Secret};
pub use settings::{AiPolicy, ExternalAccess, SafeMode, Settings};
pub use target::{Kind, Target, Tls, TlsMode};
pub use url::{Address, AddressError};

use crate::id::Id;

/// A database that clients can name by its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Connection {
    /// What tools call `connection_id`.
    pub id: Id,
    /// What people call it.
    pub name: String,
    /// Where it is.
    pub target: Target,
    /// Where its password comes from.
    pub password: Password,
    /// What clients may do with it.
    pub settings: Settings,
}

impl Connection {
    /// The connection that `--connect` names. It counts as approved, and has the same id in every run.
    pub fn from_address(address: Address, writable: bool) -> Self {
        let Address { target, password } = address;
        let usual_variable = if target.kind == Kind::Postgres { "PGPASSWORD" } else { "MYSQL_PWD" };
        let password = password.or_else(|| std::env::var(usual_variable).ok().map(Secret::from));
        let external_access = if writable { ExternalAccess::ReadWrite } else { ExternalAccess::ReadOnly };
        Self {
            id: Id::derived_from(&target.to_string()),
            name: target.short_name(),
            password: password.map_or(Password::None, Password::Given),
            settings: Settings { external_access, ai_policy: AiPolicy::AlwaysAllow, ..Settings::default() },
            target,
        }
    }
}
