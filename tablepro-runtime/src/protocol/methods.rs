//! Which method does what, under which revision and capability.

use std::pin::pin;
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::envelope::{Envelope, Member};
use super::error::RpcError;
use super::response::Body;
use super::{
    Arrival, Peer, Pending, Response, Revision, Session, Step, Verdict, completion, era, listing, opening, results,
    subscriptions,
};
use crate::context::{Request, Rounds};
use crate::dispatch;
use crate::listings::List;
use crate::panics::unless_panicked;
use crate::service::Quota;
use crate::session::Flight;
use crate::sync::BoxFuture;
use crate::{CallError, Capability, Context};

type Work<'a> = Box<dyn FnOnce(Context) -> BoxFuture<Result<Body, RpcError>> + 'a>;

/// A request that has passed the checks of its era.
struct Admitted<'a> {
    peer: &'a Peer,
    id: &'a str,
    revision: Revision,
    envelope: Envelope<'a>,
    may_block: bool,
}

pub(super) fn request(peer: &Peer, id: &str, method: &str, envelope: Envelope<'_>, arrival: Arrival<'_>) -> Step {
    let step = era::admit(&peer.session, method, &envelope, arrival.headers)
        .and_then(|revision| Admitted { peer, id, revision, envelope, may_block: arrival.may_block }.route(method));
    step.unwrap_or_else(|error| Step::Ready(Response::error(Some(id.to_owned()), None, error)))
}

/// A notification has no reply to carry an error, so one that is unknown or malformed is dropped.
pub(super) fn notified(session: &Session, method: &str, envelope: &Envelope<'_>) {
    #[derive(Deserialize)]
    struct Cancelled<'a> {
        #[serde(borrow, rename = "requestId")]
        id: &'a RawValue,
    }
    match method {
        "notifications/initialized" => session.confirm(),
        "notifications/cancelled" => {
            if let Ok(Cancelled { id }) = envelope.params() {
                session.cancel(id.get());
            }
        }
        _ => {}
    }
}

/// The response, unless the request was cancelled first.
fn land(flight: Flight, body: Body) -> Option<Response> {
    flight.land().map(|context| Response::new(&context.request().id, body))
}

impl Admitted<'_> {
    fn route(self, method: &str) -> Result<Step, RpcError> {
        if self.envelope.get(Member::Params).is_some_and(|json| !json.starts_with('{')) {
            return Err(RpcError::invalid_params("`params` must be an object"));
        }
        let session = &self.peer.session;
        let has = |capability| session.service().settings().has(capability);
        let in_session = !self.revision.is_stateless();
        match method {
            "tools/call" if has(Capability::Tools) => self.invoke(Kind::Tool),
            "tools/list" if has(Capability::Tools) => self.list(List::Tools),
            "resources/read" if has(Capability::Resources) => self.invoke(Kind::Resource),
            "resources/list" if has(Capability::Resources) => self.list(List::Resources),
            "resources/templates/list" if has(Capability::Resources) => self.list(List::Templates),
            "prompts/get" if has(Capability::Prompts) => self.invoke(Kind::Prompt),
            "prompts/list" if has(Capability::Prompts) => self.list(List::Prompts),
            "completion/complete" if has(Capability::Completions) => {
                let params = self.envelope.params()?;
                self.later(Quota::Calls, Box::new(|context| Box::pin(completion::complete(context, params))))
            }
            "initialize" if in_session => Ok(self.now(&opening::initialize(session, self.envelope.params()?)?)),
            "ping" if in_session => Ok(self.now(&json!({}))),
            "logging/setLevel" if in_session && has(Capability::Logging) => {
                session.set_log_level(era::log_level(&self.envelope.params::<Value>()?["level"].to_string())?);
                Ok(self.now(&json!({})))
            }
            "resources/subscribe" | "resources/unsubscribe" if in_session && has(Capability::Subscriptions) => {
                subscriptions::set(self.peer, &self.required(Member::Uri, "uri")?, method == "resources/subscribe")?;
                Ok(self.now(&json!({})))
            }
            "server/discover" => Ok(self.now(&opening::discover(session.service()))),
            "subscriptions/listen"
                if !in_session && (has(Capability::Subscriptions) || has(Capability::ListChanges)) =>
            {
                let params = self.envelope.params()?;
                self.later(Quota::Listeners, Box::new(|context| Box::pin(subscriptions::listen(context, params))))
            }
            _ => Err(RpcError::method_not_found(method, self.revision)),
        }
    }

    fn required(&self, member: Member, name: &str) -> Result<std::borrow::Cow<'_, str>, RpcError> {
        self.envelope.text(member).ok_or_else(|| RpcError::invalid_params(format_args!("`{name}` must be a string")))
    }

    fn now(&self, result: &Value) -> Step {
        Step::Ready(Response::new(self.id, Body::Json(result.to_string().into())))
    }

    /// Answers with what `work` gives, within `quota` and for as long as the client wants it.
    fn later(self, quota: Quota, work: Work<'_>) -> Result<Step, RpcError> {
        let permit = self.peer.session.service().admit(quota)?;
        let context = Context::new(self.peer.clone());
        context.begin(era::request(self.id, self.revision, &self.envelope)?);
        let (work, flight) = (work(context.clone()), Flight::depart(context));
        let future = Box::pin(async move {
            let (mut work, _permit) = (work, permit);
            let ended = flight.context().unless_interrupted(pin!(unless_panicked(work.as_mut()))).await;
            let unfinished = || Err(CallError::internal("this method cannot ask the client").into());
            let body = ended.map_or_else(unfinished, |ended| ended?);
            land(flight, body.unwrap_or_else(Body::Error))
        });
        Ok(Step::Later(Pending { entry: None, future }))
    }

    fn list(self, list: List) -> Result<Step, RpcError> {
        let page = match self.envelope.get(Member::Cursor) {
            None => 0,
            Some(_) => self.required(Member::Cursor, "cursor")?.parse().map_err(|_| listing::bad_cursor())?,
        };
        let service = self.peer.session.service();
        if list == List::Resources && service.settings().lister.is_some() {
            return self.later(Quota::Calls, Box::new(|context| Box::pin(listing::live_resources(context, page))));
        }
        Ok(Step::Ready(Response::new(self.id, listing::page(service, list, self.revision, page)?)))
    }

    fn invoke(mut self, kind: Kind) -> Result<Step, RpcError> {
        let early = self.envelope.bound.take();
        let name = if kind == Kind::Resource {
            self.required(Member::Uri, "uri")?
        } else {
            self.required(Member::Name, "name")?
        };
        let (context, bound) = early.unwrap_or_else(|| {
            let context = Context::new(self.peer.clone());
            let bound = match kind {
                Kind::Resource => dispatch::bind_uri(&context, kind, &name),
                _ => dispatch::bind(&context, kind, &name, self.envelope.get(Member::Arguments).unwrap_or("{}")).0,
            };
            (context, bound)
        });

        let mut rounds = Rounds::default();
        let entry = bound.entry();
        if let Some(entry) = entry.filter(|_| self.revision.is_stateless()) {
            let (responses, state) =
                (self.envelope.sent(Member::InputResponses), self.envelope.text(Member::RequestState));
            rounds = Rounds::resume(entry.definition.declaration.name, responses, state.as_deref())
                .map_err(RpcError::invalid_params)?;
            rounds.holds_thread = bound.holds_thread();
        }
        let uri = (kind == Kind::Resource).then(|| name.into_owned());
        context.begin(Request {
            uri,
            rounds: Mutex::new(rounds),
            ..era::request(self.id, self.revision, &self.envelope)?
        });

        let verdict = bound.lacked_scope().map_or(Verdict::Served, Verdict::Forbidden);
        let (flight, may_block) = (Flight::depart(context), self.may_block);
        let future = Box::pin(async move {
            // The function's own panic is caught further in. This is for the application's sinks, `Drop`s and hooks.
            let body = match unless_panicked(pin!(bound.run(flight.context(), may_block))).await {
                Ok(invocation) => results::shape(flight.context(), kind, entry, invocation, verdict),
                Err(error) => Body::Error(error.into()),
            };
            land(flight, body)
        });
        Ok(Step::Later(Pending { entry, future }))
    }
}
