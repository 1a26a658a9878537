//! `serve`: MCP on stdin and stdout.

use std::io::{IsTerminal, stdin};
use std::process::ExitCode;

use clap::{ArgMatches, Command};

use super::Finished;
use crate::Server;
use crate::lifetime::with_runtime;
use crate::stdio::Stdio;

pub(super) fn command() -> Command {
    let command = Command::new("serve").about("Serve MCP on stdin and stdout (the default)");
    #[cfg(feature = "http")]
    let command = super::serve_http::with_flags(command);
    command
}

pub(super) fn run(server: Server, root: &ArgMatches) -> Finished {
    #[cfg(feature = "http")]
    if let Some((_, matches)) = root.subcommand().filter(|(_, matches)| matches.contains_id("http")) {
        return super::serve_http::run(server, root, matches);
    }
    let at_terminal = stdin().is_terminal();
    // Before the setup, which may print.
    let stdio = Stdio::take()?;
    with_runtime(|runtime| {
        let service = runtime.block_on(server.start(root))?;
        if at_terminal {
            eprintln!(
                "{} is waiting for an MCP client on stdin. To try it by hand, press Ctrl-C and run its `list` or `call` \
                 command; `install` registers it with a client.",
                service.settings().info.name
            );
        }
        let served = stdio.serve(&service, runtime.handle());
        service.flush_activity();
        served?;
        Ok(ExitCode::SUCCESS)
    })?
}
