//! `tablepro-mcp`: an MCP server for SQLite, PostgreSQL and MySQL, with the API of the TablePro database client.
//!
//! It is an independent implementation, not affiliated with TablePro. This library is the inside of the program, and is
//! public only as far as the program's tests need. They [`equip`] its [`server()`] with an [`App`](app::App) and a
//! [`Gate`](gate::Gate).

pub mod access;
pub mod app;
mod approvals;
mod commands;
pub mod connection;
mod console;
mod database;
mod desktop;
pub mod engine;
pub mod error;
mod execution;
mod export;
pub mod gate;
mod handshake;
pub mod home;
mod http;
pub mod id;
mod kept_session;
mod launch;
mod links;
mod log;
mod names;
mod pairing;
mod resources;
mod secret;
mod server;
pub mod sql;
mod store;
mod text;
mod threads;
mod times;
mod tokens;
mod tools;
mod wording;

pub use server::{equip, server};

tablepro_runtime::catalog!();
