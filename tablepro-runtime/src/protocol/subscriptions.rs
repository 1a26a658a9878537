//! The methods by which a client asks for news. Sending it is the job of `session::listeners`.

use serde::Deserialize;
use serde_json::{Value, json};
use tablepro_contract::Kind;

use super::error::RpcError;
use super::response::{Body, Freshness};
use crate::routes::Found;
use crate::session::{Filter, Peer, SUBSCRIPTION_KEY, notification};
use crate::sync::lock;
use crate::{Capability, Context};

/// The most resources that one session or stream may watch, and the longest URI of one.
const MOST_RESOURCES: usize = 1024;
const URI_BYTES: usize = 8192;

#[derive(Deserialize)]
pub(super) struct Listen {
    notifications: Filter,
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
    let _listener = service.listeners().subscribe(&context, id, filter, acknowledgement);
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
