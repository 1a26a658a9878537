//! A framework for MCP servers whose tools cannot break their clients by accident.
//!
//! Annotate functions with [`tool`], [`resource`], [`prompt`] or [`url_action`], write [`catalog!`] once at the crate
//! root, and hand its `Catalog` to a [`Server`]. A function reaches its request through [`Context`] and shared values
//! through [`State`]; a test reaches the server through [`TestClient`].

// The derives name this crate, and are used inside it too.
extern crate self as tablepro_runtime;

mod activity;
mod arguments;
mod ask;
mod cache;
mod call_error;
mod caller;
mod commands;
mod completion;
mod content;
mod context;
mod contract;
mod definition;
mod dispatch;
mod files;
#[cfg(feature = "http")]
pub mod http;
mod job;
mod json;
mod lifetime;
mod listings;
mod middleware;
mod notice;
mod opaque;
mod order;
mod panics;
mod parameter;
mod pattern;
mod protocol;
mod reference;
mod registry;
mod reply;
mod revision;
mod routes;
mod schema;
mod server;
mod service;
mod session;
mod settings;
mod signature;
mod spare;
#[cfg(feature = "sqlite-log")]
mod sqlite_log;
mod state;
mod stdio;
mod support;
mod sync;
mod test_client;
mod uri_template;
mod usage;
mod verify;

pub use clap;
pub use tablepro_contract::lifecycle::Stage;
pub use tablepro_contract::{Hints, Kind, Version};
pub use tablepro_macros::{Contract, ToolError, catalog, prompt, resource, tool, url_action};

pub use crate::activity::{Activity, ActivitySink, Level};
pub use crate::ask::{Answer, AskError, Root, Sampled, Sampling};
pub use crate::cache::{Cache, CacheMiss, CacheRefusal, Cached};
pub use crate::call_error::CallError;
pub use crate::caller::{Caller, Client};
pub use crate::commands::CommandError;
pub use crate::completion::Completion;
pub use crate::content::{Content, PromptMessage, Resource, Role};
pub use crate::context::{Context, LogLevel};
pub use crate::contract::{Contract, ToolError};
pub use crate::definition::Catalog;
pub use crate::dispatch::Invocation;
pub use crate::json::Json;
pub use crate::middleware::{Call, Next};
pub use crate::notice::Notice;
pub use crate::reply::{Outcome, Reply, Returns};
pub use crate::revision::Revision;
pub use crate::server::{BuildError, Server};
pub use crate::service::Service;
pub use crate::settings::{Capability, Limits};
#[cfg(feature = "sqlite-log")]
pub use crate::sqlite_log::{ActivityQuery, DeprecatedUse, LogError, Retention, SqliteLog, StoredActivity};
pub use crate::state::State;
pub use crate::test_client::{TestClient, TestReply};

/// What nearly every file of a server needs.
pub mod prelude {
    pub use crate::{
        Content, Context, Contract, PromptMessage, Server, State, TestClient, ToolError, catalog, prompt, resource,
        tool, url_action,
    };
}

#[doc(hidden)]
pub mod __private {
    pub use crate::support::*;
}
