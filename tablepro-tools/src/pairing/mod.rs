//! Pairing: how a client gets a token without a person copying one.
//!
//! The pair link (in `links`) asks a person and leaves the new token under a one-time code (`codes`). The code goes to
//! the client (`redirect`), which swaps it for the token by proving that it made the link (`http::exchange`).

mod codes;
mod redirect;

pub(crate) use self::codes::{Codes, Miss};
pub(crate) use self::redirect::Redirect;
