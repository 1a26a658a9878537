//! What is remembered of one client: its handshake, its requests in flight, and the questions it has yet to answer.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::error::{INTERNAL_ERROR, RpcError};
use super::response::Body;
use super::subscriptions::Listener;
use super::{Outlet, Response, Revision, notification};
use crate::state::States;
use crate::sync::lock;
use crate::{Caller, Client, Context, LogLevel, Service, State};

type Answered = Result<Value, String>;
/// Open questions, by the id that each was sent with.
type Questions = Vec<(u64, oneshot::Sender<Answered>)>;

pub(crate) struct Session {
    service: Service,
    handshake: OnceLock<(Revision, Client)>,
    confirmed: AtomicBool,
    log_level: Mutex<LogLevel>,
    /// Whoever takes a request out of here decides whether it is answered, so none is answered twice.
    flights: Mutex<Vec<Context>>,
    /// `None` once the client can answer no more.
    questions: Mutex<Option<Questions>>,
    numbers: AtomicU64,
    listener: OnceLock<Arc<Listener>>,
    /// `None` in a session that lasts for only one request.
    states: Option<Mutex<States>>,
}

/// A request in flight. Dropping it before it lands cancels it.
pub(super) struct Flight {
    context: Context,
    landed: bool,
}

/// A question in flight. Dropping it unanswered withdraws it.
struct Question<'a> {
    context: &'a Context,
    number: u64,
}

impl Session {
    /// A session that `initialize` may open, and that outlives its requests.
    pub(crate) fn lasting(service: &Service) -> Arc<Self> {
        Arc::new(Self::new(service, Some(Mutex::default())))
    }

    /// A stand-in for one request that has no session. With a `revision`, it counts as opened under that one.
    #[cfg(feature = "http")]
    pub(crate) fn passing(service: &Service, revision: Option<Revision>) -> Arc<Self> {
        let session = Self::new(service, None);
        if let Some(revision) = revision {
            session.open(revision, Client::default());
            session.confirm();
        }
        Arc::new(session)
    }

    fn new(service: &Service, states: Option<Mutex<States>>) -> Self {
        Self {
            service: service.clone(),
            handshake: OnceLock::new(),
            confirmed: AtomicBool::new(false),
            log_level: Mutex::new(LogLevel::Info),
            flights: Mutex::default(),
            questions: Mutex::new(Some(Vec::new())),
            numbers: AtomicU64::new(1),
            listener: OnceLock::new(),
            states,
        }
    }

    pub(crate) fn service(&self) -> &Service {
        &self.service
    }

    /// The revision that `initialize` agreed on.
    pub(crate) fn revision(&self) -> Option<Revision> {
        self.handshake.get().map(|(revision, _)| *revision)
    }

    /// Whether it outlives its requests.
    pub(super) fn is_lasting(&self) -> bool {
        self.states.is_some()
    }

    pub(crate) fn client(&self) -> Option<&Client> {
        self.handshake.get().map(|(_, client)| client)
    }

    /// False if it was open already.
    pub(super) fn open(&self, revision: Revision, client: Client) -> bool {
        let opened = self.handshake.set((revision, client)).is_ok();
        if opened && self.is_lasting() {
            self.service.listeners().add(self.listener());
        }
        opened
    }

    pub(super) fn confirm(&self) {
        self.confirmed.store(self.revision().is_some(), Ordering::Relaxed);
    }

    pub(super) fn is_confirmed(&self) -> bool {
        self.confirmed.load(Ordering::Relaxed)
    }

    pub(crate) fn log_level(&self) -> LogLevel {
        *lock(&self.log_level)
    }

    pub(super) fn set_log_level(&self, level: LogLevel) {
        *lock(&self.log_level) = level;
    }

    pub(crate) fn state<T: Any + Send + Sync + Default>(&self, caller: Option<&Caller>) -> State<T> {
        match &self.states {
            Some(states) => lock(states).get_or_default(),
            None => self.service.caller_state(caller),
        }
    }

    pub(super) fn listener(&self) -> &Arc<Listener> {
        self.listener.get_or_init(Listener::of_session)
    }

    /// Sends news that belongs to no request (changed lists and resources) to `outlet`, in place of any earlier one.
    pub(crate) fn attach(&self, outlet: Arc<dyn Outlet>) {
        self.listener().attach(outlet);
    }

    /// Makes a begun request cancellable.
    pub(super) fn depart(context: Context) -> Flight {
        lock(&context.peer().session.flights).push(context.clone());
        Flight { context, landed: false }
    }

    fn withdraw(&self, chosen: impl Fn(&Context) -> bool) -> Option<Context> {
        let mut flights = lock(&self.flights);
        let position = flights.iter().rposition(chosen)?;
        Some(flights.swap_remove(position))
    }

    /// Stops the request whose id is this JSON. It gets no response.
    pub(super) fn cancel(&self, id: &str) {
        if let Some(context) = self.withdraw(|context| context.request().id == id) {
            context.cancel();
        }
    }

    /// Says that the client will send nothing more, so that no function waits for its answer.
    pub(crate) fn close(&self) {
        *lock(&self.questions) = None;
    }

    /// Stops every request in flight, and gives the error that each should be answered with.
    pub(crate) fn abandon(&self, reason: &str) -> Vec<Response> {
        let flights = std::mem::take(&mut *lock(&self.flights));
        let answer = |context: Context| {
            context.cancel();
            let error = RpcError::new(INTERNAL_ERROR, format_args!("Internal error: {reason}"));
            Response::new(&context.request().id, Body::Error(error))
        };
        flights.into_iter().map(answer).collect()
    }

    /// A number that this session has not used before.
    pub(crate) fn next_number(&self) -> u64 {
        self.numbers.fetch_add(1, Ordering::Relaxed)
    }

    /// Sends the client a request on behalf of `context`, and waits for its result or the words of its error.
    pub(crate) async fn ask(&self, context: &Context, method: &str, params: &Value) -> Answered {
        let gone = || "it is no longer connected".to_owned();
        let (number, (sender, answer)) = (self.next_number(), oneshot::channel());
        lock(&self.questions).as_mut().ok_or_else(gone)?.push((number, sender));
        let _question = Question { context, number };
        let request = format!(r#"{{"jsonrpc":"2.0","id":{number},"method":"{method}","params":{params}}}"#);
        if !context.send(request.into_bytes()) {
            return Err(gone());
        }
        context.unless_interrupted(std::pin::pin!(answer)).await.and_then(Result::ok).ok_or_else(gone)?
    }

    /// Takes in the client's response. One that answers no open question is dropped.
    pub(super) fn answered(&self, id: Option<&str>, result: Option<&str>, error: Option<&str>) {
        let Some(sender) = id.and_then(|id| self.take_question(id.trim_matches('"').parse().ok()?)) else { return };
        let read = |json: Option<&str>| json.and_then(|json| serde_json::from_str::<Value>(json).ok());
        let refusal = || read(error).and_then(|error| Some(error["message"].as_str()?.to_owned())).unwrap_or_default();
        // The function may have stopped waiting this very moment.
        let _ = sender.send(read(result).ok_or_else(refusal));
    }

    fn take_question(&self, number: u64) -> Option<oneshot::Sender<Answered>> {
        let mut questions = lock(&self.questions);
        let questions = questions.as_mut()?;
        let position = questions.iter().position(|(asked, _)| *asked == number)?;
        Some(questions.swap_remove(position).1)
    }
}

impl Flight {
    pub(super) fn context(&self) -> &Context {
        &self.context
    }

    /// The response, unless the request was cancelled first.
    pub(super) fn land(mut self, body: Body) -> Option<Response> {
        self.landed = true;
        self.context.close_stream();
        let context = self.context.peer().session.withdraw(|other| other.is(&self.context))?;
        Some(Response::new(&context.request().id, body))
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

impl Drop for Question<'_> {
    fn drop(&mut self) {
        let peer = self.context.peer();
        if peer.session.take_question(self.number).is_some() {
            // Or the client would go on showing a form that no one waits for.
            peer.outlet.send(notification("notifications/cancelled", &json!({ "requestId": self.number })));
        }
    }
}
