//! Turns a panic in the application's code into the error of one request.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::Poll;

use crate::CallError;

/// Drives `work`, and gives an error in place of its panic.
pub(crate) fn unless_panicked<T>(
    mut work: Pin<&mut (impl Future<Output = T> + ?Sized)>,
) -> impl Future<Output = Result<T, CallError>> {
    poll_fn(move |task| match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(task))) {
        Ok(poll) => poll.map(Ok),
        Err(_) => Poll::Ready(Err(panicked())),
    })
}

/// The panic's own words are already on stderr, and may hold what the client should not see.
pub(crate) fn panicked() -> CallError {
    CallError::internal("the server panicked while handling this request")
}
