//! Puts the server together: TablePro's identity, and the command line that builds its state.

use std::ffi::OsString;
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches, value_parser};
use tablepro_runtime::{Capability, CommandError, Limits, Server};

use crate::app::{App, Options};
use crate::commands::{connections, open, register_handler, tokens};
use crate::connection::Connection;
use crate::gate::{Gate, state};
use crate::home::{Home, expand_tilde};
use crate::{Catalog, console, http, resources, wording};

#[derive(Args)]
#[command(about = "An MCP server for SQLite, PostgreSQL and MySQL. With no command, it serves on stdin and stdout.")]
#[command(next_help_heading = "Server options")]
struct Flags {
    /// An SQLite file, or a postgresql://, mysql:// or mariadb:// URL, to serve beside saved connections (repeatable)
    // Kept as text: clap would repeat a URL that fails to parse, password and all.
    #[arg(long, value_name = "URL_OR_FILE")]
    connect: Vec<String>,
    /// Let clients write to the databases named on this command line
    #[arg(long)]
    write: bool,
    /// The most bytes of rows in one result
    #[arg(long, value_name = "BYTES", default_value_t = 8 << 20)]
    max_result_bytes: usize,
    /// The most rows that a query returns, whatever a client asks for [default: 10000]
    #[arg(long, value_name = "ROWS", value_parser = value_parser!(u32).range(1..=10_000))]
    max_rows: Option<u32>,
    /// The longest that a statement runs [default: 300 for a query, 60 for an export, 30 for a destructive one]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..=86_400))]
    max_seconds: Option<u32>,
    /// The only folder that exports may be written to
    #[arg(long, value_name = "FOLDER", default_value = "~/Downloads")]
    export_folder: String,
    /// Keep no history of statements
    #[arg(long)]
    no_history: bool,
    /// Let HTTP clients in without a token, with every scope. Only on a loopback address
    #[arg(long)]
    no_auth: bool,
}

/// The server. Its command line gives it its state; to use it without one, [`equip`] it yourself.
pub fn server() -> Server {
    Server::new(Catalog)
        .name("tablepro")
        .title("TablePro")
        .declare(Capability::Prompts)
        .declare(Capability::Logging)
        .declare(Capability::Completions)
        .limits(Limits { message_bytes: 10 << 20, ..Limits::default() })
        .strict_handshake()
        .clamp_numbers()
        .map_errors(wording::for_a_client)
        .list_resources(resources::of_open_connections)
        .while_serving(async |service| {
            service.stopping().await;
            if let Some(app) = service.state::<App>() {
                app.pools.shut_down().await;
            }
        })
        .while_serving(async |service| state::<App>(&service).share_connections().await)
        .command_line(|command| Flags::augment_args(command.name("tablepro-mcp")))
        .setup(set_up)
        .subcommand(connections::command(), async |_, matches| connections::run(matches).await)
        .subcommand(tokens::command(), tokens::run)
        .subcommand(open::command(), open::run)
        .subcommand(console::command(), console::run)
        .subcommand(register_handler::command(), async |_, _| register_handler::run())
}

/// Gives a [`server`] its state, its activity log and its HTTP routes. With `asks_for_tokens`, HTTP clients need one.
pub fn equip(server: Server, app: App, gate: Gate, asks_for_tokens: bool) -> Server {
    gate.log.attach(server).http(http::options(&gate, asks_for_tokens)).state(app).state(gate)
}

async fn set_up(server: Server, matches: &ArgMatches) -> Result<Server, CommandError> {
    let flags = Flags::from_arg_matches(matches)?;
    let mut given: Vec<Connection> = Vec::new();
    for address in &flags.connect {
        let connection = Connection::from_address(address.parse()?, flags.write);
        if given.iter().all(|earlier| earlier.id != connection.id) {
            given.push(connection);
        }
    }
    let export_folder = std::path::absolute(expand_tilde(&flags.export_folder))?;
    let Flags { max_result_bytes, max_rows, max_seconds, .. } = flags;
    let options = Options { max_result_bytes, max_rows, max_seconds, export_folder, keeps_history: !flags.no_history };
    let home = Home::from_environment()?;
    let gate = Gate::open(&home);
    let app = App::new(&home, given, Arc::new(gate.desk.clone()), options);
    let lacks_sessions = match matches.subcommand() {
        Some(("serve", serve)) => serve.get_flag("sessionless"),
        other => other.is_some_and(|(name, _)| name == "call"),
    };
    Ok(equip(server, app, Gate { server_flags: typed_flags(matches), lacks_sessions, ..gate }, !flags.no_auth))
}

/// The [`Flags`] that were typed, as words for another run of this program.
fn typed_flags(matches: &ArgMatches) -> Vec<OsString> {
    let mut words = Vec::new();
    for flag in Flags::augment_args(Command::new("")).get_arguments() {
        let (id, name) = (flag.get_id().as_str(), OsString::from(format!("--{}", flag.get_long().unwrap_or_default())));
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in matches.get_raw(id).into_iter().flatten().filter(|_| is_typed) {
            words.push(name.clone());
            words.extend(flag.get_action().takes_values().then(|| value.to_owned()));
        }
    }
    words
}
