//! The link that saves a connection. It never takes a password.

use std::path::PathBuf;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tablepro_runtime::prelude::*;

use super::asking::confirm;
use super::error::{LinkError, require};
use crate::app::App;
use crate::approvals::Question;
use crate::connection::{Address, Connection, Kind, Password, Settings, Target, Tls, TlsMode};
use crate::gate::Gate;
use crate::home::expand_tilde;
use crate::id::Id;
use crate::names::check_name;
use crate::text::setting_name;

#[derive(Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
struct Import {
    /// What to call the connection.
    name: String,
    /// The server's host. For SQLite, the file, unless `database` names it.
    host: String,
    /// `SQLite`, `PostgreSQL`, `MySQL` or `MariaDB`, in any letter case.
    #[serde(rename = "type")]
    kind: String,
    /// The server's port, if not the engine's usual one.
    port: Option<String>,
    /// The user to log in as.
    username: Option<String>,
    /// The database to start in.
    database: Option<String>,
    /// `silent`, `alert`, `alertFull`, `safeMode`, `safeModeFull` or `readOnly`.
    safe_mode_level: Option<String>,
    /// `alwaysAllow`, `askEachTime`, `never` or `useDefault`.
    ai_policy: Option<String>,
    /// `disabled`, `preferred`, `required`, `verify-ca` or `verify-full`.
    ssl_mode: Option<String>,
    /// A PEM file of the authorities to trust.
    ssl_ca_cert_path: Option<String>,
    /// A PEM file with the client's certificate.
    ssl_client_cert_path: Option<String>,
    /// A PEM file with that certificate's key.
    ssl_client_key_path: Option<String>,
}

/// What TablePro's app has and this server lacks. The person is told which of these a link had.
#[derive(Serialize, Deserialize, JsonSchema, Contract)]
#[serde(rename_all = "camelCase")]
struct Ignored {
    /// Ignored.
    color: Option<String>,
    /// Ignored. It may be repeated.
    tag_name: Option<Vec<String>>,
    /// Ignored.
    group_name: Option<String>,
    /// Ignored: there are no SSH tunnels, so the connection goes straight to `host`.
    ssh: Option<String>,
    /// Ignored.
    ssh_host: Option<String>,
    /// Ignored.
    ssh_port: Option<String>,
    /// Ignored.
    ssh_username: Option<String>,
    /// Ignored.
    ssh_auth_method: Option<String>,
    /// Ignored.
    ssh_private_key_path: Option<String>,
    /// Ignored.
    ssh_agent_socket_path: Option<String>,
    /// Ignored.
    ssh_jump_hosts: Option<String>,
    /// Ignored.
    ssh_totp_mode: Option<String>,
}

/// Saves a connection, once a person has approved. It is read-only for clients, and has no password.
///
/// Any other parameter, `password` and `af_preConnectScript` among them, is dropped.
#[url_action("tablepro://import", title = "Import Connection")]
async fn import(
    app: State<App>,
    gate: State<Gate>,
    context: Context,
    #[arg(flatten)] link: Import,
    #[arg(flatten)] ignored: Ignored,
) -> Result<String, LinkError> {
    let connection = link.connection()?;
    let Connection { id, name, target, settings, .. } = &connection;
    if gate.home.path().canonicalize().is_ok_and(|home| PathBuf::from(&target.database).starts_with(home)) {
        return Err(LinkError::InvalidParameter("database", "is one of this server's own files".into()));
    }
    let warning = if ignored.asks_for_tunnel() {
        format!(
            " The link asks for an SSH tunnel, which this server cannot make: its SSH settings are dropped, and {}:{} is \
             reached straight from this machine, where that may be another database. To tunnel, forward a port with \
             `ssh -L` and save that one.",
            target.host, target.port
        )
    } else {
        String::new()
    };
    let mut question =
        Question::new("Save this connection from a link?", &format!("Clients may then read from it.{warning}"))
            .on(&connection)
            .fact("AI policy", setting_name(&settings.ai_policy))
            .fact("Safe mode", setting_name(&settings.safe_mode));
    if target.kind != Kind::Sqlite {
        question = question.fact("TLS", format!("{:?}", target.tls.mode));
    }
    let Tls { authority, certificate, key, .. } = &target.tls;
    for (label, file) in [("Authority", authority), ("Certificate", certificate), ("Key", key)] {
        question = file.iter().fold(question, |question, file| question.fact(label, file.display()));
    }
    if let Some(names) = ignored.names() {
        question = question.fact("Ignored", names);
    }
    confirm(&gate, &context, &question).await?;
    app.store.add_connection(&connection).await?;
    Ok(format!("Saved {name} as {id}.{warning}"))
}

impl Import {
    fn connection(&self) -> Result<Connection, LinkError> {
        require("name", &self.name)?;
        require("type", &self.kind)?;
        check_name(&self.name).map_err(|fault| LinkError::InvalidParameter("name", fault))?;
        let kind = Kind::named(&self.kind).ok_or_else(|| LinkError::UnsupportedDatabaseType(self.kind.clone()))?;
        let target = if kind == Kind::Sqlite { self.file()? } else { self.server(kind)? };
        let settings = Settings {
            ai_policy: setting(
                "aiPolicy",
                given(&self.ai_policy).filter(|policy| !policy.eq_ignore_ascii_case("useDefault")),
            )?,
            safe_mode: setting("safeModeLevel", given(&self.safe_mode_level))?,
            ..Settings::default()
        };
        Ok(Connection { id: Id::random(), name: self.name.clone(), target, password: Password::None, settings })
    }

    fn file(&self) -> Result<Target, LinkError> {
        let path = given(&self.database).unwrap_or(&self.host);
        require("host", path)?;
        // Absolute, so that it can neither read as a server's URL nor depend on which process opens the link.
        let path = expand_tilde(path);
        if !path.is_absolute() {
            return Err(LinkError::InvalidParameter("database", "must be the absolute path of an SQLite file".into()));
        }
        let address = path.to_string_lossy().parse::<Address>();
        Ok(address.map_err(|error| LinkError::Failed(error.to_string()))?.target)
    }

    fn server(&self, kind: Kind) -> Result<Target, LinkError> {
        require("host", &self.host)?;
        let invalid = |parameter, fault: &str| LinkError::InvalidParameter(parameter, fault.to_owned());
        if self.host.contains('@') || self.host.contains("://") {
            return Err(invalid("host", "must be a host alone, with no scheme or login"));
        }
        let mut target = Target { host: self.host.trim().to_owned(), ..Target::new(kind) };
        if let Some(port) = given(&self.port) {
            target.port =
                port.parse().ok().filter(|port| *port > 0).ok_or_else(|| invalid("port", "must be from 1 to 65535"))?;
        }
        if let Some(mode) = given(&self.ssl_mode) {
            let modes = "must be disabled, preferred, required, verify-ca or verify-full";
            target.tls.mode = TlsMode::named(mode).ok_or_else(|| invalid("sslMode", modes))?;
        }
        [target.username, target.database] =
            [&self.username, &self.database].map(|text| text.clone().unwrap_or_default());
        let files = [&self.ssl_ca_cert_path, &self.ssl_client_cert_path, &self.ssl_client_key_path];
        [target.tls.authority, target.tls.certificate, target.tls.key] =
            files.map(|path| given(path).map(expand_tilde));
        if target.tls.certificate.is_some() != target.tls.key.is_some() {
            return Err(invalid("sslClientCertPath", "and sslClientKeyPath go together"));
        }
        Ok(target)
    }
}

impl Ignored {
    fn asks_for_tunnel(&self) -> bool {
        let names_a_server = given(&self.ssh_host).or(given(&self.ssh_jump_hosts)).is_some();
        given(&self.ssh).map_or(names_a_server, |ssh| !["0", "false"].contains(&ssh))
    }

    fn names(&self) -> Option<String> {
        let members = serde_json::to_value(self).ok()?;
        let names: Vec<_> =
            members.as_object()?.iter().filter(|(_, value)| !value.is_null()).map(|(name, _)| &**name).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}

fn given(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().filter(|text| !text.is_empty())
}

/// A misspelt setting is refused, since its default may be the less careful one.
fn setting<T: ValueEnum + Default>(parameter: &'static str, name: Option<&str>) -> Result<T, LinkError> {
    name.map_or(Ok(T::default()), |name| T::from_str(name, true)).map_err(|_| {
        let names: Vec<_> = T::value_variants().iter().map(setting_name).collect();
        LinkError::InvalidParameter(parameter, format!("must be one of {}", names.join(", ")))
    })
}
