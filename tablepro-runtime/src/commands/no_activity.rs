//! `activity` in a build without the `sqlite-log` feature, where it can only say how to get a log.

use clap::{Arg, ArgMatches, Command};

use super::Finished;
use crate::Server;

pub(super) fn command() -> Command {
    let ignored = Arg::new("ignored").num_args(0..).allow_hyphen_values(true).hide(true);
    Command::new("activity").about("Show the stored activity log (this build stores none)").arg(ignored)
}

pub(super) fn run(_: Server, _: &ArgMatches, _: &ArgMatches) -> Finished {
    Err("this server logs its activity to stderr and stores none\n\
         help: turn on the `sqlite-log` feature of tablepro-runtime, and call `Server::sqlite_log`"
        .into())
}
