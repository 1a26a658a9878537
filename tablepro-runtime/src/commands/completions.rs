//! `completions`: a script that teaches a shell this command line, the application's own flags included.

use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::{Finished, print};

pub(super) fn command() -> Command {
    let shell = Arg::new("<shell>").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    Command::new("completions").about("Print a completion script for a shell").arg(shell)
}

pub(super) fn run(root: &mut Command, matches: &ArgMatches) -> Finished {
    let shell = *matches.get_one::<Shell>("<shell>").ok_or("name a shell")?;
    let program = root.get_bin_name().unwrap_or(root.get_name()).trim_end_matches(".exe").to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, root, program, &mut script);
    print(std::io::stdout(), String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
