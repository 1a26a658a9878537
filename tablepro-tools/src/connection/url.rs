//! Reads a database URL or a file path the way people paste them.
//!
//! A strict URL parser refuses much of what works in `psql` (no host, a raw `@` or `#` in the password), so this one
//! is lenient. Any part of a mistyped URL may be the password, so no error repeats the input.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::{Kind, Secret, Target, TlsMode};

/// A parsed `--connect` argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// Where the database is.
    pub target: Target,
    /// The password that the URL held.
    pub password: Option<Secret>,
}

/// Why a URL or path cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    /// The file is missing or unreadable.
    #[error("cannot open the SQLite file {path}: {reason}")]
    File {
        /// The path as given.
        path: String,
        /// What is wrong with it.
        reason: String,
    },
    /// Neither a file nor a URL of a known engine.
    #[error("expected the path of an SQLite file, or a URL that starts with postgresql://, mysql:// or mariadb://")]
    Unrecognized,
    /// The host or port is malformed.
    #[error("the URL needs one host and a numeric port, as in postgresql://user:password@host:5432/database")]
    Host,
    /// A password stands where it would be taken for a name, and so be stored and shown.
    #[error("the URL's options go after a ?, joined by &, as in mysql://host/database?user=ann&password=secret")]
    MisplacedPassword,
    /// What follows a `?` may be options or the rest of a password.
    #[error(
        "the URL can be read in two ways; write a ? or / in its password as %3F or %2F, and an @ in an option as %40"
    )]
    Ambiguous,
    /// A TLS option is not understood. Ignoring it could leave the connection unprotected.
    #[error(
        "the URL has a TLS option that is not understood; use sslmode (disable, prefer, require, verify-ca or \
         verify-full), sslrootcert, and sslcert with sslkey"
    )]
    Tls,
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        let url = text.strip_prefix("jdbc:").unwrap_or(text);
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        // SQLAlchemy names the driver too: `postgresql+psycopg://`.
        let kind = Kind::named(scheme.split('+').next().unwrap_or_default());
        match (kind, rest.strip_prefix("//")) {
            (Some(Kind::Sqlite), _) => sqlite_url(rest),
            (None, _) if scheme == "file" => sqlite_url(rest),
            (Some(kind), Some(rest)) => server(kind, rest),
            _ => sqlite(text),
        }
    }
}

fn sqlite_url(rest: &str) -> Result<Address, AddressError> {
    let rest = rest.strip_prefix("//").unwrap_or(rest);
    let path = decode(rest.split('?').next().unwrap_or_default());
    // `sqlite:///shop.db` is a relative path to SQLAlchemy and an absolute one to most others.
    sqlite(&path).or_else(|error| path.strip_prefix('/').and_then(|relative| sqlite(relative).ok()).ok_or(error))
}

fn sqlite(path: &str) -> Result<Address, AddressError> {
    let failed = |reason: String| {
        let may_hold_password = path.contains(['@', '=']) || path.contains("://");
        if may_hold_password { AddressError::Unrecognized } else { AddressError::File { path: path.into(), reason } }
    };
    let file = crate::home::expand_tilde(path).canonicalize().map_err(|error| failed(error.to_string()))?;
    let mut header = Vec::new();
    File::open(&file).and_then(|it| it.take(16).read_to_end(&mut header)).map_err(|error| failed(error.to_string()))?;
    if !header.is_empty() && header != b"SQLite format 3\0" {
        return Err(failed("it is not an SQLite database".into()));
    }
    let database = file.into_os_string().into_string().map_err(|_| failed("its path is not UTF-8".into()))?;
    Ok(Address { target: Target { database, ..Target::new(Kind::Sqlite) }, password: None })
}

fn server(kind: Kind, rest: &str) -> Result<Address, AddressError> {
    let mut address = Address { target: Target::new(kind), password: None };
    let (login, rest) = split_login(rest)?;
    let (username, password) = login.split_once(':').unwrap_or((login, ""));
    let (location, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, database) = location.split_once('/').unwrap_or((location, ""));
    let (host, port) = split_port(authority).ok_or(AddressError::Host)?;

    for (key, value) in
        [("user", username), ("password", password), ("host", host), ("port", port), ("dbname", database)]
    {
        address.set(key, decode(value))?;
    }
    for (key, value) in query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "true"))) {
        address.set(&option_name(key), decode(value))?;
    }
    let target = &mut address.target;
    let shown = target.to_string().to_ascii_lowercase();
    if shown.contains("password=") || shown.contains("pwd=") {
        return Err(AddressError::MisplacedPassword);
    }
    if target.tls.certificate.is_some() != target.tls.key.is_some() {
        return Err(AddressError::Tls);
    }
    if target.username.is_empty() {
        target.username = std::env::var(if cfg!(windows) { "USERNAME" } else { "USER" }).unwrap_or_default();
    }
    Ok(address)
}

/// Splits at the `@` that ends the login. The password may hold a raw `@` or `?`, and the query a raw `@`.
fn split_login(rest: &str) -> Result<(&str, &str), AddressError> {
    let starts_query = |at: &usize| {
        let location = rest[..*at].rsplit('@').next().unwrap_or_default();
        let key = rest[at + 1..].split_once('=').map(|(key, _)| key);
        split_port(location.split('/').next().unwrap_or_default()).is_some()
            && key.is_some_and(|key| !key.contains('@'))
    };
    let query = rest.match_indices('?').map(|(at, _)| at).find(starts_query).unwrap_or(rest.len());
    let (location, options) = rest.split_at(query);
    // In `ann:12/ab?c=d@db`, one reading would show the password and the other could send it to a stranger.
    if location.contains(':') && options.split(['?', '&']).any(may_end_a_password) {
        return Err(AddressError::Ambiguous);
    }
    Ok(location.rfind('@').map_or(("", rest), |at| (&rest[..at], &rest[at + 1..])))
}

/// Whether an option has an `@` where its kind of value has none.
fn may_end_a_password(option: &str) -> bool {
    let Some((before, after)) = option.rsplit_once('@') else { return false };
    let Some((key, value)) = before.split_once('=') else { return true };
    match option_name(key).as_str() {
        "password" => false,
        "user" | "username" | "applicationname" | "options" => after.contains(['/', ':']),
        "host" | "socket" | "unixsocket" | "socketpath" | "sslrootcert" | "sslca" | "sslcert" | "sslkey" => {
            !value.contains(std::path::is_separator)
        }
        _ => true,
    }
}

fn option_name(key: &str) -> String {
    key.to_ascii_lowercase().replace(['-', '_'], "")
}

fn split_port(authority: &str) -> Option<(&str, &str)> {
    let (host, port) = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split_once(']').map(|(host, port)| (host, port.trim_start_matches(':')))?,
        None => authority.split_once(':').unwrap_or((authority, "")),
    };
    (!host.contains(',') && (port.is_empty() || port.parse::<u16>().is_ok())).then_some((host, port))
}

impl Address {
    /// Applies one option. Those meant for other drivers, such as pool sizes, are ignored.
    fn set(&mut self, key: &str, value: String) -> Result<(), AddressError> {
        let target = &mut self.target;
        let file = |path: &str| std::path::absolute(crate::home::expand_tilde(path)).unwrap_or(PathBuf::from(path));
        match key {
            _ if value.is_empty() => {}
            "user" | "username" => target.username = value,
            "password" => self.password = Some(value.into()),
            "host" | "socket" | "unixsocket" | "socketpath" if Path::new(&value).has_root() => target.host = value,
            "host" => target.host = value.to_ascii_lowercase(),
            "port" => target.port = value.parse().map_err(|_| AddressError::Host)?,
            "dbname" | "database" => target.database = value,
            "schema" | "currentschema" if target.kind == Kind::Postgres => target.schema = Some(value),
            "options" => target.options = Some(value),
            "sslmode" | "ssl" | "usessl" | "tls" | "sslaccept" => {
                let (named, earlier) = (TlsMode::named(&value).ok_or(AddressError::Tls)?, target.tls.mode);
                // Of two options, the stricter holds.
                target.tls.mode = if earlier > TlsMode::Prefer { earlier.max(named) } else { named };
            }
            "requiressl" if value == "true" => target.tls.mode = target.tls.mode.max(TlsMode::Require),
            "sslrootcert" if value == "system" => target.tls.mode = TlsMode::VerifyFull,
            "sslrootcert" | "sslca" => target.tls.authority = Some(file(&value)),
            "sslcert" => target.tls.certificate = Some(file(&value)),
            "sslkey" => target.tls.key = Some(file(&value)),
            _ if key.starts_with("ssl") || key.starts_with("tls") => return Err(AddressError::Tls),
            _ => {}
        }
        Ok(())
    }
}

fn decode(text: &str) -> String {
    // A password such as `100%ab` was never encoded: decoding it gives no UTF-8.
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), String::from)
}
