//! Everything that an author can choose about a server, as plain data. `Server` is the builder that fills it in.

use std::time::Duration;

use serde::Serialize;

use crate::activity::Log;
use crate::middleware::Middleware;
use crate::state::States;
use crate::sync::BoxFuture;
use crate::{CallError, Completion, Context, Resource, Service};

/// The bounds that a server keeps to. Each has a quick refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of one incoming message: 16 MiB.
    pub message_bytes: usize,
    /// Calls in flight over all clients, and messages in one batch: 1,024.
    pub calls: usize,
    /// HTTP sessions, and as many `subscriptions/listen` requests: 4,096.
    pub sessions: usize,
    /// The timeout of every function that states none of its own: none.
    pub timeout: Option<Duration>,
    /// How long calls in flight have to finish once the server is stopping: 5 seconds.
    pub shutdown: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { message_bytes: 16 << 20, calls: 1024, sessions: 4096, timeout: None, shutdown: Duration::from_secs(5) }
    }
}

/// Something that a server tells clients it can do.
///
/// All but the last two are declared by themselves when the catalog or the builder calls for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// It has tools.
    Tools,
    /// It has resources.
    Resources,
    /// It has prompts.
    Prompts,
    /// It completes the arguments of prompts and resource templates.
    Completions,
    /// It sends log messages.
    Logging,
    /// It calls [`Service::notify_resource_updated`], so clients may subscribe to resources.
    Subscriptions,
    /// It calls [`Service::notify_list_changed`].
    ListChanges,
}

/// The protocol's `serverInfo`, in its newest form.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Info {
    pub(crate) name: String,
    pub(crate) version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) website_url: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) icons: Vec<serde_json::Value>,
}

/// A server's choices about its schemas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SchemaOptions {
    /// Whether the structs of an input say `additionalProperties: false`. Unknown keys are refused either way.
    pub closed_objects: bool,
}

impl Default for SchemaOptions {
    fn default() -> Self {
        Self { closed_objects: true }
    }
}

type Reworder = Box<dyn Fn(CallError, &str) -> CallError + Send + Sync>;
type Lister = Box<dyn Fn(Context) -> BoxFuture<Vec<Resource>> + Send + Sync>;
type Completer = Box<dyn Fn(Completion, Context) -> BoxFuture<Vec<String>> + Send + Sync>;
type Companion = Box<dyn Fn(Service) -> BoxFuture<()> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) info: Info,
    pub(crate) instructions: Option<String>,
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) limits: Limits,
    pub(crate) page_size: Option<usize>,
    pub(crate) strict_handshake: bool,
    pub(crate) schemas: SchemaOptions,
    pub(crate) clamps: bool,
    pub(crate) states: States,
    pub(crate) log: Log,
    pub(crate) middleware: Vec<Middleware>,
    pub(crate) reworder: Option<Reworder>,
    pub(crate) lister: Option<Lister>,
    pub(crate) completer: Option<Completer>,
    pub(crate) companions: Vec<Companion>,
}

impl Settings {
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// `error` as the application wants the callers of `name` to see it.
    pub(crate) fn reword(&self, error: CallError, name: &str) -> CallError {
        match &self.reworder {
            Some(reword) => reword(error, name),
            None => error,
        }
    }
}
