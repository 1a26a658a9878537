//! `tablepro-mcp`: an MCP server for SQLite, PostgreSQL and MySQL, with the API of the TablePro database client.
//!
//! It is an independent implementation, not affiliated with TablePro.

pub mod access;
pub mod app;
pub mod approvals;
mod authentication;
pub mod connection;
mod console;
mod desktop;
pub mod engine;
pub mod error;
mod execution;
mod export;
pub mod gate;
mod handshake;
pub mod home;
mod http;
pub mod id;
mod links;
mod log;
mod pairing;
mod resources;
mod saved;
mod secret;
mod server;
pub mod sql;
pub mod store;
mod text;
pub mod tokens;
mod tools;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use server::{equip, server};

tablepro_runtime::catalog!();

/// Runs blocking work off the async threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    joined(tokio::task::spawn_blocking(work)).await
}

/// Waits for a task, passing its panic on. A task that the runtime dropped while shutting down never ends.
async fn joined<T>(task: tokio::task::JoinHandle<T>) -> T {
    match task.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_)) => std::future::pending().await,
    }
}

/// Locks a mutex whose contents are valid between any two statements, so a panic elsewhere cannot have spoilt them.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
