//! Who gets into `tablepro-mcp`, and how: tokens, pairing, links, approvals and the console, on the real program.
//!
//! The console's page is tested in a browser, from `console/test`.

mod approvals;
mod console;
#[cfg(target_os = "linux")]
mod desktop;
mod files;
mod links;
mod lock;
mod pairing;
mod released;
mod support;
#[cfg(unix)]
mod terminal;
mod tokens;
mod transactions;
