//! The commands that this program adds to those of every server. The console, which is larger, has its own module.

pub(crate) mod connections;
pub(crate) mod open;
pub(crate) mod register_handler;
mod table;
pub(crate) mod tokens;
