//! The requests that a session has in flight. Each ends in one way only: it lands, is cancelled or is abandoned.

use super::Session;
use crate::Context;
use crate::sync::lock;

/// A request in flight. Dropping it before it lands cancels it.
pub(crate) struct Flight {
    context: Context,
    landed: bool,
}

impl Flight {
    /// Makes a begun request cancellable.
    pub(crate) fn depart(context: Context) -> Self {
        lock(&context.peer().session.flights).push(context.clone());
        Self { context, landed: false }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// The request to answer, unless it was cancelled first.
    pub(crate) fn land(mut self) -> Option<Context> {
        self.landed = true;
        self.context.close_stream();
        self.context.peer().session.withdraw(|other| other.is(&self.context))
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        if !self.landed {
            self.context.peer().session.withdraw(|other| other.is(&self.context));
            self.context.cancel();
        }
    }
}

impl Session {
    fn withdraw(&self, chosen: impl Fn(&Context) -> bool) -> Option<Context> {
        let mut flights = lock(&self.flights);
        let position = flights.iter().rposition(chosen)?;
        Some(flights.swap_remove(position))
    }

    /// Stops the request whose id is this JSON. It gets no response.
    pub(crate) fn cancel(&self, id: &str) {
        if let Some(context) = self.withdraw(|context| context.request().id == id) {
            context.cancel();
        }
    }

    /// Stops every request in flight, and gives them to be answered.
    pub(crate) fn abandon(&self) -> Vec<Context> {
        let flights = std::mem::take(&mut *lock(&self.flights));
        flights.iter().for_each(Context::cancel);
        flights
    }
}
