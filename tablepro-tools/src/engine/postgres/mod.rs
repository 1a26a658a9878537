//! PostgreSQL, through tokio-postgres.

mod catalog;
mod session;
mod tls;
mod value;

use std::time::Duration;

use async_trait::async_trait;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;

use super::{Engine, Fault, Mode, Place, Session, Topic, root_cause};
use crate::connection::{Secret, Target, TlsMode};
use crate::error::Error;

pub(super) struct Postgres;

#[async_trait]
impl Engine for Postgres {
    fn locate(&self, _: &Target, place: Place) -> Result<Place, Error> {
        Ok(place)
    }

    async fn open(&self, target: &Target, password: Option<&Secret>, _: Mode) -> Result<Box<dyn Session>, Fault> {
        let mut config = tokio_postgres::Config::new();
        config.host(&target.host).port(target.port).application_name("tablepro-mcp");
        config.keepalives_idle(Duration::from_secs(60)).ssl_mode(match target.tls.effective_mode() {
            _ if target.is_socket() => SslMode::Disable,
            TlsMode::Disable => SslMode::Disable,
            TlsMode::Prefer => SslMode::Prefer,
            _ => SslMode::Require,
        });
        if !target.username.is_empty() {
            config.user(&target.username);
        }
        if !target.database.is_empty() {
            config.dbname(&target.database);
        }
        if let Some(password) = password {
            config.password(password.expose());
        }
        if let Some(options) = &target.options {
            config.options(options);
        }

        let tls = tls::connector(&target.tls).map_err(Fault::Unreachable)?;
        let (client, connection) = config.connect(tls.clone()).await.map_err(|error| match error.as_db_error() {
            Some(error) if *error.code() == SqlState::INVALID_CATALOG_NAME => Fault::Rejected(error.message().into()),
            Some(error) => Fault::Unreachable(error.message().into()),
            None => Fault::Unreachable(root_cause(&error)),
        })?;
        Ok(Box::new(session::PostgresSession::new(client, tokio::spawn(connection).abort_handle(), tls)))
    }

    fn catalog_query(&self, topic: Topic<'_>) -> Option<String> {
        Some(catalog::query(topic))
    }
}
