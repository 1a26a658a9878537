//! The state behind tokens, links, pairing and the console: who gets in, who is asked, and the record of both.

use std::any::{Any, type_name};
use std::ffi::OsString;
use std::sync::OnceLock;

use tablepro_runtime::{Service, State};

use crate::approvals::Desk;
use crate::handshake::Handshake;
use crate::home::Home;
use crate::log::Log;
use crate::pairing::Codes;
use crate::tokens::Tokens;

/// What a server needs beside its [`App`](crate::app::App).
pub struct Gate {
    /// The tokens of HTTP clients.
    pub(crate) tokens: Tokens,
    /// The [`Approver`](crate::access::Approver) that asks in the console or at the terminal.
    pub(crate) desk: Desk,
    pub(crate) log: Log,
    pub(crate) home: Home,
    pub(crate) codes: Codes,
    /// The flags to pass on, if a link has to start the HTTP server.
    pub(crate) server_flags: Vec<OsString>,
    /// Whether no client has a session: this process is a `call`, or serves `--sessionless`.
    pub(crate) lacks_sessions: bool,
    /// Where this process listens, once it does.
    pub(crate) handshake: OnceLock<Handshake>,
}

impl Gate {
    /// Opens the activity log in `home`. Its other files are opened when they are first used.
    pub fn open(home: &Home) -> Self {
        let log = Log::open(home);
        let (tokens, desk) = (Tokens::new(home, log.clone()), Desk::new(home, log.clone()));
        let (codes, server_flags, lacks_sessions, handshake) = Default::default();
        Self { tokens, desk, log, home: home.clone(), codes, server_flags, lacks_sessions, handshake }
    }

    pub(crate) fn is_http_server(&self) -> bool {
        self.handshake.get().is_some()
    }
}

/// The service's `App` or `Gate`. The catalog's functions take both, so no service can be built without them.
pub(crate) fn state<T: Any + Send + Sync>(service: &Service) -> State<T> {
    service.state().unwrap_or_else(|| unreachable!("the server has a {}", type_name::<T>()))
}
