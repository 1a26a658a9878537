//! A server as a process: its stdio transport and its command line.

mod command_line;
mod process;
mod transport;
