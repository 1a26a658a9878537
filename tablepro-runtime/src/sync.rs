//! Locks and tasks, as every other module uses them.

use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::runtime::Handle;
use tokio::task::JoinHandle;

pub(crate) type BoxFuture<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// Locks `mutex` even after a panic under it: one call's panic must not fail the calls that follow.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a task. It is boxed because every server would compile tokio's task code again for each type of future.
pub(crate) fn spawn(runtime: &Handle, task: BoxFuture<()>) -> JoinHandle<()> {
    runtime.spawn(task)
}

/// As [`spawn`], for work that holds a thread.
pub(crate) fn spawn_thread(runtime: &Handle, work: Box<dyn FnOnce() + Send>) -> JoinHandle<()> {
    runtime.spawn_blocking(work)
}
