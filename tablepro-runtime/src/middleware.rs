//! The chain of middleware around a function, and the running of the function at its end.

use std::sync::Arc;

use tablepro_contract::{Hints, Kind};

use crate::registry::Entry;
use crate::reply::{BoxFuture, Job, Work};
use crate::service::Permit;
use crate::{CallError, Context, Outcome};

pub(crate) type Middleware = Box<dyn Fn(Call, Next) -> BoxFuture<Outcome> + Send + Sync>;

/// One use of a tool, resource, prompt or URL action, as middleware sees it.
#[derive(Clone)]
pub struct Call {
    pub(crate) entry: &'static Entry,
    pub(crate) context: Context,
    pub(crate) arguments: Arc<str>,
}

impl Call {
    /// What sort of thing is used.
    #[must_use]
    pub fn kind(&self) -> Kind {
        self.entry.definition.declaration.kind
    }

    /// Its name, or its URI template.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.entry.definition.declaration.name
    }

    /// A tool's hints.
    #[must_use]
    pub fn hints(&self) -> Hints {
        self.entry.definition.declaration.hints
    }

    /// The arguments as JSON, as they were sent and before any repair.
    #[must_use]
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    /// The request.
    #[must_use]
    pub fn context(&self) -> &Context {
        &self.context
    }
}

/// The rest of the chain: later middleware, then the function. Dropping it means that the function never runs.
pub struct Next {
    call: Call,
    position: usize,
    job: Result<Job, CallError>,
    permit: Permit,
}

impl Next {
    pub(crate) fn new(call: Call, job: Result<Job, CallError>, permit: Permit) -> Self {
        Self { call, position: 0, job, permit }
    }

    /// Runs it.
    ///
    /// # Errors
    /// The function's error, the refusal of its arguments, or an error from later middleware.
    pub async fn run(self) -> Outcome {
        let service = self.call.context.service().clone();
        match service.settings().middleware.get(self.position) {
            Some(middleware) => middleware(self.call.clone(), Self { position: self.position + 1, ..self }).await,
            None => perform(self.job?, self.permit, false).await,
        }
    }
}

/// Runs the function. A plain `fn` goes to another thread, unless this one `may_block`.
pub(crate) async fn perform(job: Job, permit: Permit, may_block: bool) -> Outcome {
    match job.0 {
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

/// The panic's own words are already on stderr, and may hold what the client should not see.
pub(crate) fn panicked() -> CallError {
    CallError::internal("the server panicked while handling this request")
}
