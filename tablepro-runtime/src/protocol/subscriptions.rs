//! News that belongs to no request: changed lists and changed resources, for sessions and for `subscriptions/listen`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::error::RpcError;
use super::response::{Body, Freshness};
use super::{Outlet, Peer, notification};
use crate::routes::Found;
use crate::sync::lock;
use crate::{Capability, Context};

const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";
/// The most resources that one session or stream may watch, and the longest URI of one.
const MOST_RESOURCES: usize = 1024;
const URI_BYTES: usize = 8192;

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    List(Kind),
    Resource(&'a str),
}

/// Everyone who listens to one server.
#[derive(Default)]
pub(crate) struct Listeners(Mutex<Vec<Weak<Listener>>>);

pub(super) struct Listener {
    /// The id of the `subscriptions/listen` request; a session has none.
    subscription: Option<Value>,
    filter: Mutex<Filter>,
    outlet: Mutex<Option<Arc<dyn Outlet>>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Filter {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    tools_list_changed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    prompts_list_changed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    resources_list_changed: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    resource_subscriptions: BTreeSet<String>,
}

#[derive(Deserialize)]
pub(super) struct Listen {
    notifications: Filter,
}

impl Listeners {
    pub(super) fn add(&self, listener: &Arc<Listener>) {
        let mut listeners = lock(&self.0);
        // Sweeping only when the list would have to grow keeps each addition cheap.
        if listeners.len() == listeners.capacity() {
            listeners.retain(|listener| listener.strong_count() > 0);
        }
        listeners.push(Arc::downgrade(listener));
    }

    pub(crate) fn notify(&self, change: Change<'_>) {
        let listeners: Vec<_> = lock(&self.0).iter().filter_map(Weak::upgrade).collect();
        for listener in listeners {
            listener.hear(change);
        }
    }
}

impl Listener {
    /// A session hears of changed lists without asking.
    pub(super) fn of_session() -> Arc<Self> {
        let filter = Filter {
            tools_list_changed: true,
            prompts_list_changed: true,
            resources_list_changed: true,
            ..Filter::default()
        };
        Arc::new(Self { subscription: None, filter: Mutex::new(filter), outlet: Mutex::default() })
    }

    pub(super) fn attach(&self, outlet: Arc<dyn Outlet>) {
        *lock(&self.outlet) = Some(outlet);
    }

    fn hear(&self, change: Change<'_>) {
        let filter = lock(&self.filter);
        let (method, mut params) = match change {
            Change::List(Kind::Tool) if filter.tools_list_changed => ("notifications/tools/list_changed", json!({})),
            Change::List(Kind::Prompt) if filter.prompts_list_changed => {
                ("notifications/prompts/list_changed", json!({}))
            }
            Change::List(Kind::Resource) if filter.resources_list_changed => {
                ("notifications/resources/list_changed", json!({}))
            }
            Change::Resource(uri) if filter.resource_subscriptions.contains(uri) => {
                ("notifications/resources/updated", json!({ "uri": uri }))
            }
            _ => return,
        };
        drop(filter);
        if let Some(subscription) = &self.subscription {
            params["_meta"][SUBSCRIPTION_KEY] = subscription.clone();
        }
        if let Some(outlet) = &*lock(&self.outlet) {
            outlet.send(notification(method, &params));
        }
    }
}

/// A stateless subscription's news goes out as its request's, so none follows its end.
impl Outlet for Context {
    fn send(&self, message: Vec<u8>) -> bool {
        Self::send(self, message)
    }
}

/// `resources/subscribe` and `resources/unsubscribe`.
pub(super) fn set(peer: &Peer, uri: &str, subscribed: bool) -> Result<(), RpcError> {
    let watched = &mut lock(&peer.session.listener().filter).resource_subscriptions;
    if !subscribed {
        watched.remove(uri);
    } else if !may_watch(peer, uri) {
        return Err(RpcError::invalid_params("the caller may not watch this resource"));
    } else if watched.len() >= MOST_RESOURCES && !watched.contains(uri) {
        return Err(too_many());
    } else {
        watched.insert(uri.to_owned());
    }
    Ok(())
}

/// `subscriptions/listen`, which is answered only when the server stops.
pub(super) async fn listen(context: Context, Listen { notifications: mut filter }: Listen) -> Result<Body, RpcError> {
    let service = context.service();
    let has = |capability| service.settings().has(capability);
    if filter.resource_subscriptions.len() > MOST_RESOURCES {
        return Err(too_many());
    }
    filter.tools_list_changed &= has(Capability::ListChanges) && has(Capability::Tools);
    filter.prompts_list_changed &= has(Capability::ListChanges) && has(Capability::Prompts);
    filter.resources_list_changed &= has(Capability::ListChanges) && has(Capability::Resources);
    filter.resource_subscriptions.retain(|uri| has(Capability::Subscriptions) && may_watch(context.peer(), uri));

    let id: Value = serde_json::from_str(&context.request().id).unwrap_or_default();
    let meta = json!({ SUBSCRIPTION_KEY: id });
    let acknowledgement =
        notification("notifications/subscriptions/acknowledged", &json!({ "notifications": filter, "_meta": meta }));
    let listener = Arc::new(Listener { subscription: Some(id), filter: Mutex::new(filter), outlet: Mutex::default() });
    {
        // News waits on this lock, so none comes before the acknowledgement and none after it is missed.
        let mut outlet = lock(&listener.outlet);
        service.listeners().add(&listener);
        context.send(acknowledgement);
        *outlet = Some(Arc::new(context.clone()));
    }
    service.stopping().await;
    Ok(Body::of(json!({ "_meta": meta }), service, context.revision(), Freshness::Uncached))
}

/// A URI that nothing matches may be watched: it says nothing of anything.
fn may_watch(peer: &Peer, uri: &str) -> bool {
    uri.len() <= URI_BYTES
        && match peer.session.service().routes(Kind::Resource).find(uri) {
            Some(Found::Present(entry, _)) => peer.may_use(entry),
            Some(Found::Removed(_)) | None => true,
        }
}

fn too_many() -> RpcError {
    RpcError::invalid_params(format_args!("at most {MOST_RESOURCES} resources can be watched at once"))
}
