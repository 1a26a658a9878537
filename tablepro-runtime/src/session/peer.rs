//! The other end of one message: its session, its caller, and the way back to it.

use std::sync::Arc;

use serde_json::Value;

use super::Session;
use crate::Caller;
use crate::registry::Entry;

/// Where messages go that are not responses.
pub(crate) trait Outlet: Send + Sync {
    /// Sends one message, and says whether it could. A client that does not read must not make memory grow: an outlet
    /// then blocks, or drops the message.
    fn send(&self, message: Vec<u8>) -> bool;
}

/// The other end of a message.
#[derive(Clone)]
pub(crate) struct Peer {
    pub(crate) session: Arc<Session>,
    pub(crate) outlet: Arc<dyn Outlet>,
    pub(crate) caller: Option<Arc<Caller>>,
}

impl Peer {
    /// Whether the caller has the scope that `entry` asks for.
    pub(crate) fn may_use(&self, entry: &Entry) -> bool {
        entry.definition.scope.zip(self.caller.as_deref()).is_none_or(|(scope, caller)| caller.has_scope(scope))
    }

    /// A peer that hears nothing but responses.
    pub(crate) fn silent(session: Arc<Session>) -> Self {
        struct Nowhere;
        impl Outlet for Nowhere {
            fn send(&self, _: Vec<u8>) -> bool {
                false
            }
        }
        Self { session, outlet: Arc::new(Nowhere), caller: None }
    }
}

/// A notification, as one line of JSON.
pub(crate) fn notification(method: &str, params: &Value) -> Vec<u8> {
    format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#).into_bytes()
}
