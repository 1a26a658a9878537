//! What is remembered of one client: its handshake, its requests in flight, and the questions it has yet to answer.
//!
//! Reading its messages and writing responses is the job of `protocol`.

mod flight;
mod listeners;
mod peer;
mod questions;

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use self::flight::Flight;
use self::listeners::Listener;
pub(crate) use self::listeners::{Change, Filter, Listeners, SUBSCRIPTION_KEY};
pub(crate) use self::peer::{Outlet, Peer, notification};
use self::questions::Questions;
use crate::state::States;
use crate::sync::lock;
use crate::{Caller, Client, Context, LogLevel, Revision, Service, State};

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
    pub(crate) fn is_lasting(&self) -> bool {
        self.states.is_some()
    }

    pub(crate) fn client(&self) -> Option<&Client> {
        self.handshake.get().map(|(_, client)| client)
    }

    /// False if it was open already.
    pub(crate) fn open(&self, revision: Revision, client: Client) -> bool {
        let opened = self.handshake.set((revision, client)).is_ok();
        if opened && self.is_lasting() {
            self.service.listeners().add(self.listener());
        }
        opened
    }

    pub(crate) fn confirm(&self) {
        self.confirmed.store(self.revision().is_some(), Ordering::Relaxed);
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        self.confirmed.load(Ordering::Relaxed)
    }

    pub(crate) fn log_level(&self) -> LogLevel {
        *lock(&self.log_level)
    }

    pub(crate) fn set_log_level(&self, level: LogLevel) {
        *lock(&self.log_level) = level;
    }

    pub(crate) fn state<T: Any + Send + Sync + Default>(&self, caller: Option<&Caller>) -> State<T> {
        match &self.states {
            Some(states) => lock(states).get_or_default(),
            None => self.service.caller_state(caller),
        }
    }

    pub(crate) fn listener(&self) -> &Arc<Listener> {
        self.listener.get_or_init(Listener::of_session)
    }

    /// Sends news that belongs to no request (changed lists and resources) to `outlet`, in place of any earlier one.
    pub(crate) fn attach(&self, outlet: Arc<dyn Outlet>) {
        self.listener().attach(outlet);
    }

    /// A number that this session has not used before.
    pub(crate) fn next_number(&self) -> u64 {
        self.numbers.fetch_add(1, Ordering::Relaxed)
    }
}
