//! `tablepro-mcp` as its clients and its owner meet it.
//!
//! The tests on PostgreSQL and MariaDB start throw-away servers, and run with `--ignored`.

#[macro_use]
mod support;

mod access;
mod addresses;
mod cases;
mod classifier;
mod command_line;
mod exports;
mod protocol;
mod queries;
mod read_only;
mod servers;
mod sessions;
mod structure;
mod values;
mod workspace;
