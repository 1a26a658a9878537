//! Carries questions to a person and answers back, through `approvals.db`.
//!
//! The process that asks is often not the one that a person is looking at: a server on stdio has no terminal, and the
//! console is a program of its own. So questions wait in a file, where an *attendant* answers them: the console for
//! any question, and `open` for those of its own link.

mod attendance;
mod desk;
mod lease;
mod question;
pub(crate) mod terminal;

pub(crate) use self::desk::Desk;
pub(crate) use self::question::{Decision, Offer, Question};
