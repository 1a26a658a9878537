//! One use of a function, with its types erased, and the thread that it runs on.

use crate::Outcome;
use crate::panics::panicked;
use crate::sync::BoxFuture;

/// A function with its arguments, not yet started.
pub struct Job(Work);

enum Work {
    Future(BoxFuture<Outcome>),
    Blocking(Box<dyn FnOnce() -> Outcome + Send>),
}

// `finish` is `Returns::into_outcome`. A bound here would repeat the error that a wrong return type already gets.
impl Job {
    /// A use of an `async fn`.
    pub fn future<R>(future: impl Future<Output = R> + Send + 'static, finish: fn(R) -> Outcome) -> Self
    where
        R: 'static,
    {
        Self(Work::Future(Box::pin(async move { finish(future.await) })))
    }

    /// A use of a plain `fn`, which may block.
    pub fn blocking<R: 'static>(function: impl FnOnce() -> R + Send + 'static, finish: fn(R) -> Outcome) -> Self {
        Self(Work::Blocking(Box::new(move || finish(function()))))
    }

    /// Whether the function is a plain `fn`.
    pub(crate) fn holds_thread(&self) -> bool {
        matches!(self.0, Work::Blocking(_))
    }

    /// Runs the function, and keeps `permit` until it ends. A plain `fn` goes to another thread, unless this one
    /// `may_block`.
    pub(crate) async fn perform(self, permit: impl Send + 'static, may_block: bool) -> Outcome {
        match self.0 {
            Work::Future(future) => future.await,
            Work::Blocking(function) if may_block => function(),
            Work::Blocking(function) => {
                let span = tracing::Span::current();
                // A thread cannot be stopped, so it counts as a call in flight even after its call has timed out.
                let thread = tokio::task::spawn_blocking(move || (span.in_scope(function), permit).0);
                thread.await.unwrap_or_else(|_| Err(panicked()))
            }
        }
    }
}
