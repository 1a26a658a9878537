//! Where a password comes from. The password itself can be neither printed nor serialized.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::id::Id;

const KEYRING_SERVICE: &str = "tablepro-mcp";

/// A password in memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// The password, for the driver that sends it.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(password: String) -> Self {
        Self(password)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("***")
    }
}

/// The source of a connection's password.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Password {
    /// The login needs none.
    #[default]
    None,
    /// The environment variable of this name.
    Environment(String),
    /// The operating system's keyring, under the connection's id.
    Keyring,
    /// Given for this run. A connection with one cannot be saved.
    #[serde(skip)]
    Given(Secret),
}

impl Password {
    /// Puts a password in the keyring.
    pub(crate) fn keep(connection: Id, secret: &Secret) -> keyring::Result<Self> {
        entry(connection)?.set_password(secret.expose()).map(|()| Self::Keyring)
    }

    /// Takes the password out of the keyring, if that is where it is.
    pub(crate) fn forget(&self, connection: Id) -> keyring::Result<()> {
        if *self == Self::Keyring { entry(connection)?.delete_credential() } else { Ok(()) }
    }

    /// Looks the password up. The keyring may wait for a person to unlock it.
    pub(crate) async fn resolve(&self, connection: Id) -> Result<Option<Secret>, String> {
        let found = match self {
            Self::None => return Ok(None),
            Self::Given(secret) => return Ok(Some(secret.clone())),
            Self::Environment(name) => std::env::var(name)
                .map_err(|_| format!("its password comes from ${name}, which is not set for this server")),
            Self::Keyring => crate::threads::blocking(move || entry(connection)?.get_password())
                .await
                .map_err(|error| format!("cannot read its password from the keyring: {error}")),
        };
        found.map(|password| Some(password.into()))
    }
}

fn entry(connection: Id) -> keyring::Result<keyring::Entry> {
    keyring::Entry::new(KEYRING_SERVICE, &connection.to_string())
}
