//! One request as its function sees it: who asks, progress and logs going back, and cancellation.
//!
//! Questions to the client are added to [`Context`] in `ask`.

mod rounds;

use std::any::Any;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::task::Poll;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Notify;

pub(crate) use self::rounds::Rounds;
use crate::session::{Peer, notification};
use crate::sync::lock;
use crate::{Activity, Caller, Client, Revision, Service, State};

/// The request that a function is serving. Take it as a parameter; it is no part of the schema.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    peer: Peer,
    /// Arguments are bound as soon as the parser meets them, which may be before it has met these.
    request: OnceLock<Request>,
    cancelled: AtomicBool,
    /// Rung on cancellation, and when the function needs another round trip.
    interruption: Notify,
    stream: Mutex<Stream>,
}

/// What the message said, beyond its method and arguments.
#[derive(Default)]
pub(crate) struct Request {
    /// The id, as JSON.
    pub(crate) id: String,
    pub(crate) revision: Revision,
    pub(crate) client: Option<Arc<Client>>,
    pub(crate) progress_token: Option<Value>,
    pub(crate) log_level: Option<LogLevel>,
    pub(crate) uri: Option<String>,
    pub(crate) rounds: Mutex<Rounds>,
}

/// What has gone to the client on this request's behalf.
#[derive(Default)]
struct Stream {
    progress: Option<f64>,
    answered: bool,
}

/// How grave a log message for the client is, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    /// Detail for debugging.
    Debug,
    /// Normal operation.
    Info,
    /// Normal, but worth a look.
    Notice,
    /// Something may be wrong.
    Warning,
    /// Something failed.
    Error,
    /// A component failed.
    Critical,
    /// Someone must act now.
    Alert,
    /// The system is unusable.
    Emergency,
}

impl Context {
    pub(crate) fn new(peer: Peer) -> Self {
        Self(Arc::new(Shared {
            peer,
            request: OnceLock::new(),
            cancelled: AtomicBool::new(false),
            interruption: Notify::new(),
            stream: Mutex::default(),
        }))
    }

    /// Completes the context, before anything runs with it.
    pub(crate) fn begin(&self, request: Request) {
        self.0.request.get_or_init(|| request);
    }

    pub(crate) fn request(&self) -> &Request {
        self.0.request.get().expect("a context is begun before its function runs")
    }

    pub(crate) fn peer(&self) -> &Peer {
        &self.0.peer
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The running server, through which to announce changes or use other tools.
    #[must_use]
    pub fn service(&self) -> &Service {
        self.0.peer.session.service()
    }

    /// The value of this type that was given to [`Server::state`](crate::Server::state).
    #[must_use]
    pub fn state<T: Any + Send + Sync>(&self) -> Option<State<T>> {
        self.service().state()
    }

    /// This session's own `T`, made on first use and dropped with the session.
    ///
    /// On stdio the process is the session. Over HTTP without a session it is the caller's own `T`, and callers
    /// without an identity share one.
    #[must_use]
    pub fn session_state<T: Any + Send + Sync + Default>(&self) -> State<T> {
        self.0.peer.session.state(self.caller())
    }

    /// The authenticated caller; `None` where the transport authenticates no one.
    #[must_use]
    pub fn caller(&self) -> Option<&Caller> {
        self.0.peer.caller.as_deref()
    }

    /// Whether the caller has `scope`, or there is no caller to restrict.
    #[must_use]
    pub fn has_scope(&self, scope: &str) -> bool {
        self.caller().is_none_or(|caller| caller.has_scope(scope))
    }

    /// The client program.
    #[must_use]
    pub fn client(&self) -> &Client {
        static UNKNOWN: LazyLock<Client> = LazyLock::new(Client::default);
        self.request().client.as_deref().or_else(|| self.0.peer.session.client()).unwrap_or(&UNKNOWN)
    }

    /// The protocol revision of this request.
    #[must_use]
    pub fn revision(&self) -> Revision {
        self.request().revision
    }

    /// The URI being read or the link being opened, as it was sent.
    #[must_use]
    pub fn uri(&self) -> Option<&str> {
        self.request().uri.as_deref()
    }

    /// Reports progress, if the client asked for it. A figure no higher than the last is dropped.
    pub fn progress(&self, progress: f64, total: Option<f64>, message: Option<&str>) {
        let Some(token) = &self.request().progress_token else { return };
        let mut params = json!({ "progressToken": token, "progress": progress });
        if let Some(total) = total.filter(|total| total.is_finite()) {
            params["total"] = total.into();
        }
        if let Some(message) = message {
            params["message"] = message.into();
        }
        let mut stream = lock(&self.0.stream);
        if progress.is_finite() && stream.progress.is_none_or(|last| progress > last) {
            stream.progress = Some(progress);
            self.send_on(&stream, notification("notifications/progress", &params));
        }
    }

    /// Sends the client a log message (a string, or any JSON), if it listens at this level.
    pub fn log(&self, level: LogLevel, data: impl Into<Value>) {
        let least = if self.revision().is_stateless() {
            self.request().log_level
        } else {
            Some(self.0.peer.session.log_level())
        };
        if least.is_some_and(|least| level >= least) {
            self.send(notification("notifications/message", &json!({ "level": level, "data": data.into() })));
        }
    }

    /// Adds an entry to the activity log, under this request's client and caller.
    pub fn record(&self, mut activity: Activity) {
        activity.client = self.client().name().map(str::to_owned);
        activity.client_version = self.client().version().map(str::to_owned);
        if let Some(caller) = self.caller() {
            activity = activity.by(caller);
        }
        self.service().record(&activity);
    }

    /// Whether the call was cancelled or timed out. An `async fn` is simply dropped then; a plain `fn` should look.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Acquire)
    }

    /// Waits until the call is cancelled or times out, for work that the function handed to another task.
    /// If the call ends in any other way, this waits for ever.
    pub async fn cancelled(&self) {
        self.until(Self::is_cancelled).await;
    }

    pub(crate) fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Release);
        self.interrupt();
    }

    pub(crate) fn interrupt(&self) {
        self.0.interruption.notify_waiters();
    }

    /// Whether the function has asked what only another round trip can answer.
    pub(crate) fn needs_input(&self) -> bool {
        self.revision().is_stateless() && lock(&self.request().rounds).has_questions()
    }

    /// Drives `work` until it ends, the call is cancelled, or it needs another round trip.
    pub(crate) async fn unless_interrupted<T>(&self, mut work: Pin<&mut impl Future<Output = T>>) -> Option<T> {
        let mut interrupted = pin!(self.until(|context| context.is_cancelled() || context.needs_input()));
        poll_fn(|task| match work.as_mut().poll(task) {
            Poll::Ready(done) => Poll::Ready(Some(done)),
            Poll::Pending => interrupted.as_mut().poll(task).map(|()| None),
        })
        .await
    }

    async fn until(&self, holds: fn(&Self) -> bool) {
        loop {
            let rung = self.0.interruption.notified();
            if holds(self) {
                return;
            }
            rung.await;
        }
    }

    /// Sends a message that belongs to this request. False if it could not go.
    pub(crate) fn send(&self, message: Vec<u8>) -> bool {
        self.send_on(&lock(&self.0.stream), message)
    }

    /// The stream stays locked meanwhile, so that nothing can follow the response.
    fn send_on(&self, stream: &Stream, message: Vec<u8>) -> bool {
        !stream.answered && !self.is_cancelled() && self.0.peer.outlet.send(message)
    }

    /// Lets nothing more be sent for this request, whose response is next.
    pub(crate) fn close_stream(&self) {
        lock(&self.0.stream).answered = true;
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Context").field("id", &self.request().id).finish_non_exhaustive()
    }
}
