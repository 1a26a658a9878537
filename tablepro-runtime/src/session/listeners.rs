//! News that belongs to no request: changed lists and changed resources, for sessions and for `subscriptions/listen`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::{Outlet, notification};
use crate::Context;
use crate::sync::lock;

pub(crate) const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    List(Kind),
    Resource(&'a str),
}

/// Everyone who listens to one server.
#[derive(Default)]
pub(crate) struct Listeners(Mutex<Vec<Weak<Listener>>>);

pub(crate) struct Listener {
    /// The id of the `subscriptions/listen` request; a session has none.
    subscription: Option<Value>,
    pub filter: Mutex<Filter>,
    outlet: Mutex<Option<Arc<dyn Outlet>>>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Filter {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tools_list_changed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub prompts_list_changed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resources_list_changed: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub resource_subscriptions: BTreeSet<String>,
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

    /// Has `context`'s request hear `acknowledgement` and then news, for as long as the listener is kept.
    pub(crate) fn subscribe(
        &self,
        context: &Context,
        id: Value,
        filter: Filter,
        acknowledgement: Vec<u8>,
    ) -> Arc<Listener> {
        let listener =
            Arc::new(Listener { subscription: Some(id), filter: Mutex::new(filter), outlet: Mutex::default() });
        // News waits on this lock, so none comes before the acknowledgement and none after it is missed.
        let mut outlet = lock(&listener.outlet);
        self.add(&listener);
        context.send(acknowledgement);
        *outlet = Some(Arc::new(context.clone()));
        drop(outlet);
        listener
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
