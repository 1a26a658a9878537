//! `tablepro-mcp`: an MCP server for SQLite, PostgreSQL and MySQL, with the API of the TablePro database client.
//!
//! It is an independent implementation, not affiliated with TablePro. To run it inside a program of your own,
//! [`equip`] its [`server()`] with an [`App`](app::App) and a [`Gate`](gate::Gate).

pub mod access;
pub mod app;
pub mod approvals;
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
pub mod tokens;
mod tools;
mod wording;

pub use server::{equip, server};

tablepro_runtime::catalog!();
