//! An empty database on one engine, with a way into it that does not go through the product.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rusqlite::types::ValueRef;
use tempfile::TempDir;

use super::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Sqlite,
    Postgres,
    MySql,
}

impl Engine {
    pub fn name(self) -> &'static str {
        self.pick("sqlite", "postgres", "mysql")
    }

    pub fn pick<T>(self, sqlite: T, postgres: T, mysql: T) -> T {
        match self {
            Self::Sqlite => sqlite,
            Self::Postgres => postgres,
            Self::MySql => mysql,
        }
    }

    /// A query that runs for minutes and returns nothing meanwhile.
    pub fn endless_query(self) -> &'static str {
        self.pick(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
            "SELECT pg_sleep(200)",
            "SELECT SLEEP(200)",
        )
    }
}

pub struct Scratch {
    pub engine: Engine,
    pub name: String,
    pub host: Option<Arc<Host>>,
    folder: TempDir,
}

impl Scratch {
    pub fn new(engine: Engine) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let host = (engine != Engine::Sqlite).then(|| Host::shared(engine));
        Self::named(engine, host, &format!("scratch{}", COUNT.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn named(engine: Engine, host: Option<Arc<Host>>, name: &str) -> Self {
        let scratch = Self { engine, name: name.into(), host, folder: TempDir::new().unwrap() };
        let force = if engine == Engine::Postgres { "WITH (FORCE)" } else { "" };
        match &scratch.host {
            Some(host) => host.run(None, &format!("DROP DATABASE IF EXISTS {name} {force}; CREATE DATABASE {name}")),
            None => scratch.run("PRAGMA user_version = 0"),
        };
        scratch
    }

    /// A database whose table `t` has the rows (1, a), (2, b) and (3, c).
    pub fn with_table(engine: Engine) -> Self {
        let scratch = Self::new(engine);
        scratch.run(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(20)); INSERT INTO t VALUES (1,'a'), (2,'b'), (3,'c')",
        );
        scratch
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn home(&self) -> PathBuf {
        self.folder().join("home")
    }

    pub fn downloads(&self) -> PathBuf {
        self.folder().canonicalize().unwrap().join("Downloads")
    }

    pub fn address(&self) -> String {
        match &self.host {
            Some(host) => host.url(&self.name),
            None => self.folder().join(&self.name).with_extension("db").display().to_string(),
        }
    }

    /// Runs statements, and returns their rows with `|` between the values.
    pub fn run(&self, sql: &str) -> String {
        if let Some(host) = &self.host {
            return host.run(Some(&self.name), sql);
        }
        let connection = rusqlite::Connection::open(self.address()).unwrap();
        if !sql.starts_with("SELECT") && (!sql.starts_with("PRAGMA") || sql.contains('=')) {
            return connection.execute_batch(sql).map(|()| String::new()).unwrap();
        }
        let mut statement = connection.prepare(sql).unwrap();
        let width = statement.column_count();
        let text = |value: ValueRef<'_>| match value {
            ValueRef::Integer(integer) => integer.to_string(),
            ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
            other => format!("{other:?}"),
        };
        let line = |row: &rusqlite::Row<'_>| {
            Ok((0..width).map(|at| text(row.get_ref_unwrap(at))).collect::<Vec<_>>().join("|"))
        };
        statement.query_map([], line).unwrap().map(Result::unwrap).collect::<Vec<_>>().join("\n")
    }

    /// How many statements that hold `text` the server is running in this database.
    pub fn running(&self, text: &str) -> String {
        let list = match self.engine {
            Engine::Postgres => {
                "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND state = 'active' AND query"
            }
            _ => "information_schema.processlist WHERE db = database() AND id <> connection_id() AND info",
        };
        self.run(&format!("SELECT count(*) FROM {list} LIKE '%{text}%'"))
    }
}
