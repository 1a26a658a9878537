//! The `tokens` command, which creates, lists, revokes and deletes the tokens of HTTP clients.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use jiff::Timestamp;
use tablepro_runtime::{CommandError, Server};

use super::table::print_table;
use crate::access::Scope;
use crate::app::App;
use crate::connection::Connection;
use crate::gate::{Gate, state};
use crate::id::Id;
use crate::names::{connection_named, name_or_id};
use crate::times::iso_time;
use crate::tokens::{Namesake, Status, Terms, Token, Tokens};

#[derive(Subcommand)]
enum Action {
    /// Create a token, and print it. It cannot be shown again
    Create(Create),
    /// List the tokens
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// End a token for good, with its sessions and running calls
    Revoke {
        /// Its name or id
        name: String,
    },
    /// End a token, and take it off the list
    Delete {
        /// Its name or id
        name: String,
    },
}

#[derive(Args)]
struct Create {
    /// What to call it, such as the client's name
    name: String,
    /// The most that it may do [default: readOnly, or readWrite with --write]
    #[arg(long, value_enum, ignore_case = true)]
    scope: Option<Scope>,
    /// Limit it to this connection (repeatable), and to any named by --connect [default: all connections]
    #[arg(long, value_name = "NAME_OR_ID", alias = "connections")]
    connection: Vec<String>,
    /// How long it lasts, such as 12h or 30d
    #[arg(long, value_name = "TIME", default_value = "never")]
    expires: String,
}

pub(crate) fn command() -> Command {
    let command = Action::augment_subcommands(Command::new("tokens"));
    command
        .about("Create, list or revoke the tokens of HTTP clients")
        .subcommand_required(true)
        .arg_required_else_help(true)
}

pub(crate) async fn run(server: Server, matches: &ArgMatches) -> Result<ExitCode, CommandError> {
    let service = server.start(matches).await?;
    let (app, gate) = (state::<App>(&service), state::<Gate>(&service));
    let done = match Action::from_arg_matches(matches)? {
        Action::Create(request) => create(&app, &gate.tokens, request, matches.get_flag("write")).await,
        Action::List { json } => list(&gate.tokens.list().await?, &app.known_connections().await?, json),
        Action::Revoke { name } => revoke(&gate.tokens, &name).await,
        Action::Delete { name } => delete(&gate.tokens, &name).await,
    };
    service.flush_activity();
    done.map(|()| ExitCode::SUCCESS)
}

async fn create(app: &App, tokens: &Tokens, request: Create, writable: bool) -> Result<(), CommandError> {
    app.share_connections().await;
    let known = app.known_connections().await?;
    let mut connections: BTreeSet<Id> = app.access.given().iter().map(|connection| connection.id).collect();
    for name in &request.connection {
        connections.insert(connection_named(name, known.iter().map(|it| (it.id, it.name.as_str())))?);
    }
    let terms = Terms {
        scope: request.scope.unwrap_or(if writable { Scope::ReadWrite } else { Scope::ReadOnly }),
        connections: (!connections.is_empty()).then_some(connections),
        seconds: Terms::parse_lifetime(&request.expires).map_err(|advice| format!("--expires: {advice}"))?,
    };
    let (token, text) = tokens.create(&request.name, terms, Namesake::Refuse).await?;
    writeln!(std::io::stdout(), "{text}")?;
    let (scope, reach) = (token.scope, reach(&token, &known));
    eprintln!("That is a {scope} token for {reach}. Copy it now: it cannot be shown again.");
    Ok(())
}

fn reach(token: &Token, known: &[Connection]) -> String {
    let name = |id: &Id| name_or_id(*id, known.iter().map(|it| (it.id, it.name.as_str())));
    token
        .connections
        .as_ref()
        .map_or("all connections".into(), |ids| ids.iter().map(name).collect::<Vec<_>>().join(", "))
}

fn list(tokens: &[Token], known: &[Connection], json: bool) -> Result<(), CommandError> {
    if json {
        return Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(tokens)?)?);
    }
    if tokens.is_empty() {
        eprintln!("There are no tokens. Create one with: tablepro-mcp tokens create NAME");
        return Ok(());
    }
    let time = |time: Option<Timestamp>| time.map_or("never".into(), iso_time);
    let row = |token: &Token| {
        let Token { id, name, prefix, scope, last_used, expires, status, .. } = token;
        let (status, reach) = (format!("{status:?}").to_lowercase(), reach(token, known));
        [
            name.clone(),
            format!("{prefix}…"),
            status,
            scope.to_string(),
            reach,
            time(*last_used),
            time(*expires),
            id.to_string(),
        ]
    };
    let headings = ["NAME", "TOKEN", "STATUS", "SCOPE", "CONNECTIONS", "LAST USED", "EXPIRES", "ID"];
    Ok(print_table(headings, tokens.iter().map(row))?)
}

async fn revoke(tokens: &Tokens, name: &str) -> Result<(), CommandError> {
    for token in named(tokens, name).await?.iter().filter(|token| token.status != Status::Revoked) {
        tokens.revoke(token).await?;
        eprintln!("Revoked {} ({}…).", token.name, token.prefix);
    }
    Ok(())
}

async fn delete(tokens: &Tokens, name: &str) -> Result<(), CommandError> {
    for token in named(tokens, name).await? {
        tokens.delete(&token).await?;
        eprintln!("Deleted {} ({}…).", token.name, token.prefix);
    }
    Ok(())
}

async fn named(tokens: &Tokens, name: &str) -> Result<Vec<Token>, CommandError> {
    let mut found = tokens.list().await?;
    found.retain(|token| token.name == name || name.parse() == Ok(token.id));
    if found.is_empty() {
        Err("no token has that name or id; see `tablepro-mcp tokens list`".into())
    } else {
        Ok(found)
    }
}
