//! The `tablepro://` links. Each is a URL action, so each is under contract.
//!
//! Any web page can make the desktop open a link. So a link returns no data and runs no SQL, and a person approves
//! whatever would last beyond a tab. `opening` carries one out here, and `relay` takes it to the running server.

mod asking;
mod connect;
mod error;
mod import;
mod integrations;
mod opening;
pub(crate) mod relay;

pub(crate) use self::opening::{Done, Paired, Report, open_here};
