//! MySQL and MariaDB, through mysql_async.

mod catalog;
mod geometry;
mod session;
mod value;

use std::time::Duration;

use async_trait::async_trait;
use mysql_async::{ClientIdentity, Conn, OptsBuilder, SslOpts};

use super::{Engine, Fault, Mode, Place, Session, Topic, root_cause};
use crate::connection::{Secret, Target, Tls, TlsMode};
use crate::error::Error;

const UNKNOWN_DATABASE: u16 = 1049;

pub(super) struct MySql;

#[async_trait]
impl Engine for MySql {
    /// To MySQL, a schema is a database.
    fn locate(&self, _: &Target, place: Place) -> Result<Place, Error> {
        Ok(Place { database: place.database.or(place.schema), schema: None })
    }

    async fn open(&self, target: &Target, password: Option<&Secret>, _: Mode) -> Result<Box<dyn Session>, Fault> {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let plain = OptsBuilder::default()
            .user(given(&target.username))
            .pass(password.map(Secret::expose))
            .db_name(given(&target.database))
            .prefer_socket(false)
            .tcp_keepalive(Some(Duration::from_secs(60)));
        let mode = target.tls.effective_mode();
        let opened = if target.is_socket() {
            Conn::new(plain.socket(Some(&target.host))).await
        } else {
            let plain = plain.ip_or_hostname(&target.host).tcp_port(target.port);
            match Conn::new(plain.clone().ssl_opts((mode != TlsMode::Disable).then(|| ssl_options(&target.tls)))).await
            {
                // The server has no TLS, or none that rustls speaks.
                Err(error) if mode == TlsMode::Prefer && !matches!(error, mysql_async::Error::Server(_)) => {
                    Conn::new(plain).await
                }
                opened => opened,
            }
        };
        let connection = opened.map_err(|error| match error {
            mysql_async::Error::Server(error) if error.code == UNKNOWN_DATABASE => Fault::Rejected(error.message),
            mysql_async::Error::Server(error) => Fault::Unreachable(error.message),
            error => Fault::Unreachable(root_cause(&error)),
        })?;
        Ok(Box::new(session::MySqlSession::new(connection).await?))
    }

    fn catalog_query(&self, topic: Topic<'_>) -> Option<String> {
        catalog::query(topic)
    }
}

fn ssl_options(tls: &Tls) -> SslOpts {
    // The driver takes the process's default provider, and panics if other crates have left it a choice.
    let _ = super::crypto_provider().install_default();
    let identity = tls.certificate.clone().zip(tls.key.clone());
    SslOpts::default()
        .with_root_certs(tls.authority.iter().map(|file| file.clone().into()).collect())
        .with_disable_built_in_roots(tls.authority.is_some())
        .with_client_identity(identity.map(|(certificate, key)| ClientIdentity::new(certificate.into(), key.into())))
        .with_danger_accept_invalid_certs(tls.effective_mode() < TlsMode::VerifyCa)
        .with_danger_skip_domain_validation(tls.effective_mode() < TlsMode::VerifyFull)
}
