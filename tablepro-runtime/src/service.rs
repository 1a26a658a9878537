//! A server once it is built: what every session shares, and what an application can do to it from outside a request.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use serde_json::Value;
use tablepro_contract::Kind;
use tokio::sync::SetOnce;

use crate::context::Request;
use crate::listings::Listings;
use crate::registry::Registry;
use crate::routes::Routes;
use crate::session::{Change, Listeners, Peer, Session};
use crate::settings::Settings;
use crate::state::States;
use crate::sync::lock;
use crate::{Activity, CallError, Caller, Context, Invocation, State, dispatch};

/// A built server. Clones are cheap, and share everything.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

struct Shared {
    registry: &'static Registry,
    settings: Settings,
    resources: OnceLock<Routes>,
    links: OnceLock<Routes>,
    listings: Listings,
    listeners: Listeners,
    /// How many permits are out, by [`Quota`].
    permits: [AtomicUsize; 2],
    /// What stands in for session state where there is no session, by caller id, with its last use.
    callers: Mutex<HashMap<Option<String>, (Instant, States)>>,
    stopping: SetOnce<()>,
}

/// What a request counts against while it lasts.
#[derive(Clone, Copy)]
pub(crate) enum Quota {
    Calls,
    /// A listener lasts as long as a session does, so idle ones must leave the calls their room.
    Listeners,
}

/// One place within a quota.
pub(crate) struct Permit(Service, Quota);

impl Service {
    pub(crate) fn new(registry: &'static Registry, settings: Settings) -> Self {
        Self(Arc::new(Shared {
            registry,
            settings,
            resources: OnceLock::new(),
            links: OnceLock::new(),
            listings: Listings::default(),
            listeners: Listeners::default(),
            permits: Default::default(),
            callers: Mutex::default(),
            stopping: SetOnce::new(),
        }))
    }

    /// The value of this type that was given to [`Server::state`](crate::Server::state).
    #[must_use]
    pub fn state<T: Any + Send + Sync>(&self) -> Option<State<T>> {
        self.0.settings.states.get()
    }

    /// Calls a tool for the application itself, with every scope, through the same checks as a client's call.
    pub async fn call(&self, tool: &str, arguments: &Value) -> Invocation {
        let context = self.own_context(None);
        dispatch::bind(&context, Kind::Tool, tool, &arguments.to_string()).0.run(&context, false).await
    }

    /// Runs the `#[url_action]` that matches `link`, with every scope.
    pub async fn open_link(&self, link: &str) -> Invocation {
        let context = self.own_context(Some(link));
        dispatch::bind_uri(&context, Kind::UrlAction, link).run(&context, false).await
    }

    fn own_context(&self, uri: Option<&str>) -> Context {
        let context = Context::new(Peer::silent(Session::lasting(self)));
        context.begin(Request { uri: uri.map(str::to_owned), ..Request::default() });
        context
    }

    /// Tells the clients that subscribed to `uri` that it changed. See [`Capability::Subscriptions`](crate::Capability).
    pub fn notify_resource_updated(&self, uri: &str) {
        self.0.listeners.notify(Change::Resource(uri));
    }

    /// Tells clients to fetch the list of this kind again. See [`Capability::ListChanges`](crate::Capability).
    pub fn notify_list_changed(&self, kind: Kind) {
        self.0.listeners.notify(Change::List(kind));
    }

    /// Adds an entry to the activity log.
    pub fn record(&self, activity: &Activity) {
        self.0.settings.log.record(activity);
    }

    /// Asks the server to answer the calls in flight and end, as SIGTERM does.
    pub fn stop(&self) {
        let _ = self.0.stopping.set(());
    }

    /// Waits until the server begins to stop.
    pub async fn stopping(&self) {
        self.0.stopping.wait().await;
    }

    /// Waits until every activity sink has stored what it was given. The command line does so before it exits.
    pub fn flush_activity(&self) {
        self.0.settings.log.flush();
    }

    pub(crate) fn registry(&self) -> &'static Registry {
        self.0.registry
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn listings(&self) -> &Listings {
        &self.0.listings
    }

    pub(crate) fn listeners(&self) -> &Listeners {
        &self.0.listeners
    }

    /// The routes of resources, or of URL actions.
    pub(crate) fn routes(&self, kind: Kind) -> &Routes {
        let routes = if kind == Kind::Resource { &self.0.resources } else { &self.0.links };
        routes.get_or_init(|| Routes::new(self.0.registry, kind))
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.permits[Quota::Calls as usize].load(Ordering::Relaxed) >= self.0.settings.limits.calls
    }

    pub(crate) fn admit(&self, quota: Quota) -> Result<Permit, CallError> {
        let (limit, counted) = match quota {
            Quota::Calls => (self.0.settings.limits.calls, "calls in flight"),
            Quota::Listeners => (self.0.settings.limits.sessions, "listeners"),
        };
        let one_more = |held| (held < limit).then_some(held + 1);
        match self.0.permits[quota as usize].fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more) {
            Ok(_) => Ok(Permit(self.clone(), quota)),
            Err(_) => Err(CallError::new(
                CallError::TOO_MANY_CALLS,
                format!("the server is at its limit of {limit} {counted}; try again when some have finished"),
            )),
        }
    }

    /// A caller's own `T`. As many callers are remembered as there may be sessions, the longest idle going first.
    pub(crate) fn caller_state<T: Any + Send + Sync + Default>(&self, caller: Option<&Caller>) -> State<T> {
        let id = caller.map(|caller| caller.id().to_owned());
        let mut callers = lock(&self.0.callers);
        if callers.len() >= self.0.settings.limits.sessions
            && !callers.contains_key(&id)
            && let Some(idle) = callers.iter().min_by_key(|(_, (used, _))| *used).map(|(id, _)| id.clone())
        {
            callers.remove(&idle);
        }
        let (used, states) = callers.entry(id).or_insert_with(|| (Instant::now(), States::default()));
        *used = Instant::now();
        states.get_or_default()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.0.permits[self.1 as usize].fetch_sub(1, Ordering::Relaxed);
    }
}
