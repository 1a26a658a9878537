//! The chain of middleware around a function.

use std::sync::Arc;

use tablepro_contract::{Hints, Kind};

use crate::job::Job;
use crate::registry::Entry;
use crate::service::Permit;
use crate::sync::BoxFuture;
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
            None => self.job?.perform(self.permit, false).await,
        }
    }
}
