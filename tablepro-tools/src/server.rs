//! Puts the server together: TablePro's identity and error codes, and the command line that builds its state.

use std::sync::Arc;

use clap::{ArgMatches, Args, FromArgMatches};
use tablepro_runtime::{CallError, Capability, CommandError, Server};

use crate::access::Unattended;
use crate::app::{App, Options};
use crate::connection::Connection;
use crate::home::{Home, expand_tilde};
use crate::{Catalog, resources, saved};

#[derive(Args)]
#[command(about = "An MCP server for SQLite, PostgreSQL and MySQL. With no command, it serves on stdin and stdout.")]
#[command(next_help_heading = "Server options")]
struct Flags {
    /// An SQLite file, or a postgresql://, mysql:// or mariadb:// URL, to serve beside the saved connections (repeatable)
    // Kept as text: clap would repeat a URL that fails to parse, password and all.
    #[arg(long, value_name = "URL_OR_FILE")]
    connect: Vec<String>,
    /// Let clients write to the databases named on this command line
    #[arg(long)]
    write: bool,
    /// The most bytes of rows in one result
    #[arg(long, value_name = "BYTES", default_value_t = 8 << 20)]
    max_result_bytes: usize,
    /// The only folder that exports may be written to
    #[arg(long, value_name = "FOLDER", default_value = "~/Downloads")]
    export_folder: String,
    /// Keep no history of statements
    #[arg(long)]
    no_history: bool,
}

/// The server. Its command line gives it an [`App`]; to use it without one, pass your own to [`Server::state`].
pub fn server() -> Server {
    Server::new(Catalog)
        .name("tablepro")
        .title("TablePro")
        .declare(Capability::Prompts)
        .declare(Capability::Logging)
        .declare(Capability::Completions)
        .strict_handshake()
        .clamp_numbers()
        .map_errors(in_tablepro_terms)
        .list_resources(resources::of_open_connections)
        .while_serving(async |service| {
            service.stopping().await;
            if let Some(app) = service.state::<App>() {
                app.pools.shut_down().await;
            }
        })
        .command_line(|command| Flags::augment_args(command.name("tablepro-mcp")))
        .setup(async |server, matches| Ok(server.state(app(matches)?)))
        .subcommand(saved::command(), async |_, matches| saved::run(matches).await)
}

fn app(matches: &ArgMatches) -> Result<App, CommandError> {
    let flags = Flags::from_arg_matches(matches)?;
    let mut given: Vec<Connection> = Vec::new();
    for address in &flags.connect {
        let connection = Connection::from_address(address.parse()?, flags.write);
        if given.iter().all(|earlier| earlier.id != connection.id) {
            given.push(connection);
        }
    }
    let export_folder = std::path::absolute(expand_tilde(&flags.export_folder))?;
    let options = Options { max_result_bytes: flags.max_result_bytes, export_folder, keeps_history: !flags.no_history };
    Ok(App::new(&Home::from_environment()?, given, Arc::new(Unattended), options))
}

/// Gives the runtime's own refusals the codes and words that TablePro's clients know.
fn in_tablepro_terms(error: CallError, name: &str) -> CallError {
    let (code, message) = match error.code() {
        CallError::UNKNOWN_TOOL => (-32601, format!("Method not found: tools/call:{name}")),
        CallError::UNKNOWN_RESOURCE if name.starts_with("tablepro://") => {
            (-32601, format!("Unknown resource URI: {name}"))
        }
        CallError::UNKNOWN_RESOURCE => (-32602, format!("Invalid params: {name} is not a tablepro:// URI")),
        CallError::UNKNOWN_PROMPT => (-32601, "Method not found: prompts/get".to_owned()),
        CallError::INSUFFICIENT_SCOPE => (-32007, format!("Forbidden: Tool '{name}' requires additional scopes")),
        CallError::CANCELLED => (-32002, "Request cancelled".to_owned()),
        CallError::INVALID_ARGUMENTS => {
            (-32602, format!("Invalid params: {}", naming_missing_parameters(error.message())))
        }
        _ => return error,
    };
    error.with_rpc_code(code).with_message(message)
}

fn naming_missing_parameters(faults: &str) -> String {
    let reword = |fault: &str| match fault.strip_prefix("missing argument `").and_then(|rest| rest.split_once('`')) {
        Some((parameter, _)) => format!("Missing required parameter: {parameter}"),
        None => fault.to_owned(),
    };
    faults.lines().map(reword).collect::<Vec<_>>().join("\n")
}
