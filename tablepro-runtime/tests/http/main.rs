//! The HTTP transport, through real sockets on loopback.

mod access;
mod binding;
mod calls;
mod catalog;
mod client;
mod limits;
#[cfg(feature = "oauth")]
mod oauth;
mod routes;
mod sessions;
mod stopping;

tablepro_runtime::catalog!(lock = "tests/http/tablepro.lock");
