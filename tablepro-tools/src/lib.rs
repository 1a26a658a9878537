//! `tablepro-mcp`: a headless MCP server for SQLite, PostgreSQL and MySQL, with the API of the TablePro database client.
//!
//! It is an independent implementation, not affiliated with TablePro.

pub mod access;
pub mod app;
pub mod connection;
pub mod engine;
pub mod error;
mod execution;
mod export;
pub mod home;
pub mod id;
mod resources;
mod saved;
mod server;
pub mod sql;
pub mod store;
mod tools;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use server::server;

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
