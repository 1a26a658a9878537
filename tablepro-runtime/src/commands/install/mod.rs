//! `install`: registers this server in a client's config file.

mod clients;
mod merge;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use tablepro_contract::Kind;

use self::clients::{CLIENTS, Client};
use self::merge::{Launch, merge};
use super::flags::flag;
use super::{Finished, print};
use crate::registry::Registry;
use crate::{Server, files};

/// Clients join the server's name to each tool's, and model APIs refuse a name of more than 64 characters.
const LONGEST_JOINED_NAME: usize = 60;

pub(super) fn command() -> Command {
    let variable = |text: &str| match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err("expected NAME=VALUE"),
    };
    Command::new("install").about("Register this server in a client's config file").args([
        Arg::new("<client>")
            .value_name("CLIENT")
            .required(true)
            .ignore_case(true)
            .value_parser(PossibleValuesParser::new(CLIENTS.iter().map(|client| client.id))),
        flag("project").action(ArgAction::SetTrue).help("Use the file of the project in this folder, not the user's"),
        flag("file")
            .value_name("PATH")
            .value_parser(value_parser!(PathBuf))
            .conflicts_with("--project")
            .help("Use this file"),
        flag("name")
            .value_name("NAME")
            .value_parser(NonEmptyStringValueParser::new())
            .help("The server's name in the client"),
        flag("env")
            .value_name("NAME=VALUE")
            .value_parser(variable)
            .action(ArgAction::Append)
            .help("Set a variable for the server"),
        flag("dry-run").action(ArgAction::SetTrue).help("Print the entry and the file's path, and write nothing"),
        Arg::new("<args>").value_name("ARGS").num_args(0..).last(true).help("The arguments to start the server with"),
    ])
}

pub(super) fn run(server: &Server, root: &Command, matches: &ArgMatches) -> Finished {
    let is_given = |flag: &&Arg| {
        flag.is_global_set() && matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    if let Some(flag) = root.get_arguments().find(is_given) {
        let name = flag.get_long().map_or(flag.get_id().to_string(), |long| format!("--{long}"));
        return Err(format!(
            "`{name}` would not reach the client\nhelp: put the server's own flags after `--`, with full paths"
        )
        .into());
    }
    let registry = server.usable_registry()?;
    let id = matches.get_one::<String>("<client>").ok_or("name a client")?;
    let client = CLIENTS.iter().find(|client| client.id.eq_ignore_ascii_case(id)).ok_or("unknown client")?;
    let path = config_file(client, matches)?;
    let (program, variables) = (std::env::current_exe()?, matches.get_many::<(String, String)>("--env"));
    let launch = Launch {
        name: matches.get_one::<String>("--name").unwrap_or(&server.settings.info.name),
        command: program.to_str().ok_or("the path of this program is not Unicode")?,
        args: matches.get_many::<String>("<args>").map(|args| args.map(String::as_str).collect()),
        env: variables.into_iter().flatten().map(|(name, value)| (name.as_str(), value.as_str())).collect(),
    };
    let (name, shown) = (launch.name, path.display());
    warn(registry, &launch);

    let untouched = |reason: &dyn std::fmt::Display| format!("{shown} was left as it is, because {reason}");
    let old = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| untouched(&format_args!("it cannot be read: {error}")))?,
    };
    let new = merge(&old, client.layout, &launch).map_err(|reason| untouched(&reason))?;
    let bare = Launch { args: Some(Vec::new()), env: launch.env.clone(), ..launch };
    if launch.args.is_none() && merge(&old, client.layout, &bare).is_ok_and(|bare| bare != new) {
        eprintln!("warning: `{name}` keeps the arguments that it had; if they were another program's, add `-- serve`");
    }
    let report = if matches.get_flag("--dry-run") {
        // The rest of the file may hold other servers' secrets.
        format!("This would be merged into {shown}:\n{}", merge("", client.layout, &launch)?.trim_end())
    } else if new == old {
        format!("`{name}` is already registered in {shown}")
    } else {
        files::replace_private(&path, &new)
            .map_err(|error| untouched(&format_args!("it cannot be written: {error}")))?;
        format!("Registered `{name}` in {shown}. Restart the client to use it.")
    };
    print(std::io::stdout(), &report)?;
    Ok(ExitCode::SUCCESS)
}

fn warn(registry: &Registry, Launch { name, args, .. }: &Launch<'_>) {
    for tool in registry.entries(Kind::Tool).iter().map(|entry| entry.definition.declaration.name) {
        if name.len() + tool.len() > LONGEST_JOINED_NAME {
            eprintln!(
                "warning: `{name}` and `{tool}` together pass {LONGEST_JOINED_NAME} characters, \
                 so some clients will drop the tool; choose a shorter --name"
            );
        }
    }
    for word in args.iter().flatten().filter_map(|word| word.rsplit('=').next()) {
        if Path::new(word).is_relative() && Path::new(word).exists() {
            eprintln!(
                "warning: a client starts the server in a folder of its own choosing; give the full path of `{word}`"
            );
        }
    }
}

fn config_file(client: &Client, matches: &ArgMatches) -> Finished<PathBuf> {
    if let Some(path) = matches.get_one::<PathBuf>("--file") {
        return Ok(path.clone());
    }
    match (client.user_file.filter(|_| !matches.get_flag("--project")), client.project_file) {
        (Some(user_file), _) => Ok(user_file().ok_or("the home folder is unknown; name the file with --file")?),
        (None, Some(project_file)) => Ok(std::path::absolute(project_file)?),
        (None, None) => Err(format!("{} has no file for a project; leave out --project", client.id).into()),
    }
}
