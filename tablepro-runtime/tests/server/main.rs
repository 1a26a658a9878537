//! A server as its clients see it, through `TestClient`.

mod asking;
mod calls;
mod catalog;
mod envelope;
mod lifecycle;
mod listings;
mod options;
mod resources;
mod revisions;

tablepro_runtime::catalog!(lock = "tests/server/tablepro.lock", version = "0.6.0");
