//! Where a database is. A target never holds a password, so it is safe to store, print and log.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::sql::Dialect;

/// A database product.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// SQLite.
    Sqlite,
    /// PostgreSQL.
    Postgres,
    /// MySQL.
    MySql,
    /// MariaDB.
    MariaDb,
}

impl Kind {
    /// The kind that a URL scheme or a type name stands for, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "sqlite" | "sqlite3" => Some(Self::Sqlite),
            "postgres" | "postgresql" => Some(Self::Postgres),
            "mysql" | "mysql2" => Some(Self::MySql),
            "mariadb" => Some(Self::MariaDb),
            _ => None,
        }
    }

    /// The product's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Postgres => "PostgreSQL",
            Self::MySql => "MySQL",
            Self::MariaDb => "MariaDB",
        }
    }

    /// The SQL that it speaks.
    pub fn dialect(self) -> Dialect {
        match self {
            Self::Sqlite => Dialect::Sqlite,
            Self::Postgres => Dialect::Postgres,
            Self::MySql | Self::MariaDb => Dialect::MySql,
        }
    }
}

/// The place of a database, and the user to log in as.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// The product.
    pub kind: Kind,
    /// A host name or address, or the path of a socket (for PostgreSQL, of its folder). Empty for SQLite.
    pub host: String,
    /// The TCP port; 0 for SQLite.
    pub port: u16,
    /// The user to log in as.
    pub username: String,
    /// The database to start in; for SQLite, the file's absolute path.
    pub database: String,
    /// The PostgreSQL schema to start in, instead of the server's search path.
    pub schema: Option<String>,
    /// PostgreSQL's `options`, sent at login.
    pub options: Option<String>,
    /// How the connection is secured.
    pub tls: Tls,
}

impl Target {
    /// A target on this machine at the product's usual port, with everything else left empty.
    pub fn new(kind: Kind) -> Self {
        let (host, port) = match kind.dialect() {
            Dialect::Sqlite => ("", 0),
            Dialect::Postgres => ("localhost", 5432),
            Dialect::MySql => ("localhost", 3306),
        };
        let (username, database) = Default::default();
        Self { kind, host: host.into(), port, username, database, schema: None, options: None, tls: Tls::default() }
    }

    /// Whether `host` is the path of a Unix socket.
    pub fn is_socket(&self) -> bool {
        self.host.starts_with('/')
    }

    /// A name for a connection that was given none.
    pub fn short_name(&self) -> String {
        match Path::new(&self.database).file_name() {
            Some(file) if self.kind == Kind::Sqlite => file.to_string_lossy().into_owned(),
            _ if self.database.is_empty() => self.host.clone(),
            _ => format!("{} on {}", self.database, self.host),
        }
    }
}

/// The canonical form, from which the id of a `--connect` connection is derived.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, host, port, username, database, .. } = self;
        if *kind == Kind::Sqlite {
            return formatter.write_str(database);
        }
        write!(formatter, "{}://{username}@{host}:{port}/{database}", kind.name().to_ascii_lowercase())?;
        self.schema.iter().try_for_each(|schema| write!(formatter, "?schema={schema}"))
    }
}

/// The TLS settings of a target.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tls {
    /// How much is demanded of the server.
    pub mode: TlsMode,
    /// A PEM file of the authorities to trust, instead of the public ones.
    pub authority: Option<PathBuf>,
    /// A PEM file with the client's certificate.
    pub certificate: Option<PathBuf>,
    /// A PEM file with that certificate's key.
    pub key: Option<PathBuf>,
}

impl Tls {
    /// The mode in force. As in libpq, naming an authority asks for the certificate to be checked against it.
    pub(crate) fn effective_mode(&self) -> TlsMode {
        match self.mode {
            TlsMode::Prefer | TlsMode::Require if self.authority.is_some() => TlsMode::VerifyCa,
            mode => mode,
        }
    }
}

/// How much is demanded of a server's TLS, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TlsMode {
    /// No encryption.
    Disable,
    /// Encryption if the server offers it.
    #[default]
    Prefer,
    /// Encryption, with any certificate.
    Require,
    /// A certificate from a trusted authority.
    VerifyCa,
    /// A certificate from a trusted authority, for this host.
    VerifyFull,
}

impl TlsMode {
    /// The mode of this name in PostgreSQL's, MySQL's or TablePro's spelling.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().replace('_', "-").as_str() {
            "disable" | "disabled" | "false" | "0" => Some(Self::Disable),
            "allow" | "prefer" | "preferred" => Some(Self::Prefer),
            "require" | "required" | "no-verify" | "skip-verify" | "true" | "1" => Some(Self::Require),
            "verify-ca" => Some(Self::VerifyCa),
            "verify-full" | "verify-identity" | "strict" => Some(Self::VerifyFull),
            _ => None,
        }
    }
}
