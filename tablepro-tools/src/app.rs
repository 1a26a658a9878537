//! The state that all tools share, and the way from a call's `connection_id` to a database.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tablepro_runtime::Context;

use crate::access::{Access, Approver, Caller};
use crate::connection::Connection;
use crate::engine::{Place, Pool, Pools, Reader};
use crate::error::Result;
use crate::home::Home;
use crate::id::Id;
use crate::store::{Store, Tab, TabContent};
use crate::threads::lock;

/// One running server.
pub struct App {
    /// The connections, behind their guards.
    pub(crate) access: Access,
    /// Saved connections, tabs and history.
    pub(crate) store: Store,
    /// The open connections.
    pub(crate) pools: Pools,
    /// What its owner chose.
    pub(crate) options: Options,
}

/// What the owner of a server can choose, apart from its connections.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// About how many bytes of rows one result may hold.
    pub max_result_bytes: usize,
    /// The most rows that a query may return, if that is fewer than a client may ask for.
    pub max_rows: Option<u32>,
    /// How long any statement of a client may run.
    pub max_seconds: Option<u32>,
    /// The only folder that exports are written to.
    pub export_folder: PathBuf,
    /// Whether statements are added to the history.
    pub keeps_history: bool,
}

impl Options {
    /// The time for a statement of a tool that takes no timeout, and has this one unless the owner chose another.
    pub(crate) fn timeout_or(&self, usual_seconds: u32) -> Duration {
        Duration::from_secs(self.max_seconds.unwrap_or(usual_seconds).into())
    }
}

/// One call's way into a database.
pub(crate) struct Visit {
    pub connection: Connection,
    pub pool: Arc<Pool>,
    pub reader: Reader,
    pub place: Place,
}

/// Where one client has switched each connection to. No other client's queries follow it there.
#[derive(Default)]
pub(crate) struct Places(Mutex<HashMap<Id, Place>>);

impl Places {
    pub fn get(context: &Context, connection: Id) -> Place {
        lock(&context.session_state::<Self>().0).get(&connection).cloned().unwrap_or_default()
    }

    pub fn set(context: &Context, connection: Id, place: Place) {
        lock(&context.session_state::<Self>().0).insert(connection, place);
    }
}

impl App {
    /// A server of the connections `given` on the command line and those saved in `home`.
    pub fn new(home: &Home, given: Vec<Connection>, approver: Arc<dyn Approver>, options: Options) -> Self {
        let store = Store::new(home);
        Self { access: Access::new(given, store.clone(), approver), store, pools: Pools::default(), options }
    }

    /// Every connection that the owner may mean: this process's, and those that other servers were given. Never for a client.
    pub(crate) async fn known_connections(&self) -> Result<Vec<Connection>> {
        let (own, mut served) = (self.access.all().await?, self.store.served().await?);
        served.retain(|served| own.iter().all(|own| own.id != served.id));
        Ok([own, served].concat())
    }

    /// Lets the console, `open` and `tokens` know the connections on this process's command line.
    pub(crate) async fn share_connections(&self) {
        if !self.access.given().is_empty()
            && let Err(error) = self.store.note_served(self.access.given().to_vec()).await
        {
            tracing::warn!("the console will not know these connections: {error}");
        }
    }

    /// Opens a tab that the console can show, even after this process has ended.
    pub(crate) async fn open_tab(&self, connection: Id, content: TabContent) -> Result<Tab> {
        self.share_connections().await;
        self.store.open_tab(connection, content).await
    }

    /// The connection that a call names, if its caller may use it.
    pub(crate) async fn admit(&self, context: &Context, connection_id: &str) -> Result<Connection> {
        self.access.admit(&Caller::of(context), Id::argument("connection_id", connection_id)?).await
    }

    /// Admits the caller, and goes where [`enter`](Self::enter) says.
    pub(crate) async fn visit(&self, context: &Context, connection_id: &str, named: Place) -> Result<Visit> {
        self.enter(context, self.admit(context, connection_id).await?, named)
    }

    /// Goes to the place that the call names, or else to where this client last switched.
    pub(crate) fn enter(&self, context: &Context, connection: Connection, named: Place) -> Result<Visit> {
        let pool = self.pools.get(&connection);
        let (named, current) = (pool.locate(named)?, Places::get(context, connection.id));
        let current_database = current.database.as_ref().unwrap_or(&connection.target.database);
        let place = match &named.database {
            Some(database) if database != current_database => named,
            _ => Place { database: current.database, schema: named.schema.or(current.schema) },
        };
        Ok(Visit { connection, reader: Reader::new(pool.clone()), pool, place })
    }
}

impl Visit {
    /// The name of the database that it is in.
    pub fn database(&self) -> &str {
        self.place.database.as_ref().unwrap_or(&self.connection.target.database)
    }
}
