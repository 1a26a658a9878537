//! SQLite, bundled.

mod catalog;
mod math;
mod session;
mod value;

use async_trait::async_trait;

use super::{Engine, Fault, Mode, Place, Session, Topic};
use crate::connection::{Secret, Target};
use crate::error::Error;

pub(super) struct Sqlite;

#[async_trait]
impl Engine for Sqlite {
    fn locate(&self, target: &Target, place: Place) -> Result<Place, Error> {
        let own_names = ["main", &target.database, &target.short_name()];
        match place.database.iter().chain(&place.schema).find(|name| !own_names.contains(&name.as_str())) {
            Some(name) => {
                Err(Error::QueryFailed(format!("SQLite has one database and no schemas; leave out `{name}`.")))
            }
            None => Ok(Place::default()),
        }
    }

    async fn open(&self, target: &Target, _: Option<&Secret>, mode: Mode) -> Result<Box<dyn Session>, Fault> {
        let path = target.database.clone();
        match crate::threads::blocking(move || session::SqliteSession::open(&path, mode)).await {
            Ok(session) => Ok(Box::new(session)),
            Err(error) => Err(Fault::Unreachable(error.to_string())),
        }
    }

    fn catalog_query(&self, topic: Topic<'_>) -> Option<String> {
        catalog::query(topic)
    }
}
