//! Scratch databases, and clients of a server over them.

mod client;
mod host;
mod process;
mod scratch;

pub use client::{Client, Unattended, assert_refused, connection};
pub use host::Host;
pub use process::{Process, program};
pub use scratch::{Engine, Scratch};

/// Makes a test for each engine out of each `async fn name(engine: Engine)`.
macro_rules! on_every_engine {
    ($($name:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $name() {
                super::$name($crate::support::Engine::Sqlite).await;
            })+
        }
        on_servers!($($name),+);
    };
}

/// The same, without SQLite.
macro_rules! on_servers {
    ($($name:ident),+ $(,)?) => {
        mod postgres {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs postgresql"]
            async fn $name() {
                super::$name($crate::support::Engine::Postgres).await;
            })+
        }
        mod mysql {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs mariadb-server"]
            async fn $name() {
                super::$name($crate::support::Engine::MySql).await;
            })+
        }
    };
}

pub const FORBIDDEN: i64 = -32007;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL_ERROR: i64 = -32603;
pub const PHRASE: &str = "I understand this is irreversible";

/// Waits for something that another process does.
pub async fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..600 {
        if holds() {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("it never happened that {what}");
}
