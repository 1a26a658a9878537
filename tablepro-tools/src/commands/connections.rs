//! The `connections` command, which adds, lists and removes saved connections.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use tablepro_runtime::CommandError;

use super::table::print_table;
use crate::connection::{Address, AiPolicy, Connection, ExternalAccess, Password, SafeMode, Secret, Settings};
use crate::home::Home;
use crate::id::Id;
use crate::names::check_name;
use crate::store::Store;
use crate::text::setting_name;
use crate::threads::blocking;

#[derive(Subcommand)]
enum Action {
    /// Save a connection, and print its id
    Add(Add),
    /// List the saved connections
    List,
    /// Remove a saved connection, with its password, tabs and history
    Remove {
        /// Its name or id
        name: String,
    },
}

#[derive(Args)]
struct Add {
    /// What to call it
    name: String,
    /// An SQLite file, or a URL. A password in the URL goes to the system's keyring
    #[arg(value_name = "URL_OR_FILE")]
    address: String,
    /// Take the password from this environment variable whenever the server connects
    #[arg(long, value_name = "VARIABLE")]
    password_env: Option<String>,
    /// Read a password from the terminal or stdin, and keep it in the system's keyring
    #[arg(long, conflicts_with = "password_env")]
    ask_password: bool,
    /// The most that clients may do [default: readOnly, or readWrite with --write]
    #[arg(long, value_enum, ignore_case = true)]
    access: Option<ExternalAccess>,
    /// Whether a person must let each client in
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    ai_policy: AiPolicy,
    /// Whether a person must allow each statement
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    safe_mode: SafeMode,
}

pub(crate) fn command() -> Command {
    let command = Action::augment_subcommands(Command::new("connections"));
    command.about("Add, list or remove saved connections").subcommand_required(true).arg_required_else_help(true)
}

pub(crate) async fn run(matches: &ArgMatches) -> Result<ExitCode, CommandError> {
    let store = Store::new(&Home::from_environment()?);
    match Action::from_arg_matches(matches)? {
        Action::Add(request) => add(&store, request, matches.get_flag("write")).await?,
        Action::List => list(&store.connections().await?)?,
        Action::Remove { name } => remove(&store, &name).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn add(store: &Store, request: Add, writable: bool) -> Result<(), CommandError> {
    let Add { name, address, password_env, ask_password, access, ai_policy, safe_mode } = request;
    // With the two arguments swapped, the name would be a URL with a password in it.
    if name.contains("://") {
        return Err("give a name first and then the URL, as in: connections add shop postgresql://ann@host/shop".into());
    }
    check_name(&name).map_err(|fault| format!("a connection's name {fault}"))?;
    let Address { target, password } = address.parse()?;
    let id = Id::random();
    let secret = if ask_password { Some(read_password()?) } else { password };
    let password = match (password_env, secret) {
        (Some(variable), _) if is_variable_name(&variable) => Password::Environment(variable),
        (Some(_), _) => {
            return Err("--password-env takes the name of a variable, such as SHOP_PASSWORD, not its value".into());
        }
        (None, Some(secret)) => blocking(move || Password::keep(id, &secret)).await.map_err(|error| {
            format!("cannot keep the password in the system's keyring ({error}); use --password-env VARIABLE instead")
        })?,
        (None, None) => Password::None,
    };
    let external_access = access.unwrap_or(if writable { ExternalAccess::ReadWrite } else { ExternalAccess::ReadOnly });
    let connection =
        Connection { id, name, target, password, settings: Settings { external_access, ai_policy, safe_mode } };
    if let Err(error) = store.add_connection(&connection).await {
        blocking(move || connection.password.forget(id)).await?;
        return Err(error.into());
    }
    writeln!(std::io::stdout(), "{id}")?;
    if ai_policy == AiPolicy::AskEachTime {
        eprintln!("A person must approve each client's use of it. To skip that, save it with --ai-policy alwaysAllow.");
    }
    Ok(())
}

fn read_password() -> std::io::Result<Secret> {
    let stdin = std::io::stdin();
    let line =
        if stdin.is_terminal() { rpassword::prompt_password("Password: ")? } else { std::io::read_to_string(stdin)? };
    Ok(line.trim_end_matches(['\r', '\n']).to_owned().into())
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn list(connections: &[Connection]) -> std::io::Result<()> {
    if connections.is_empty() {
        eprintln!("No connections are saved. Save one with: tablepro-mcp connections add NAME URL_OR_FILE");
        return Ok(());
    }
    let headings = ["NAME", "ID", "ACCESS", "AI POLICY", "SAFE MODE", "PASSWORD", "DATABASE"];
    let rows = connections.iter().map(|Connection { id, name, target, password, settings }| {
        let source = match password {
            Password::Environment(variable) => format!("${variable}"),
            Password::Keyring => "keyring".to_owned(),
            Password::None | Password::Given(_) => "none".to_owned(),
        };
        let Settings { external_access, ai_policy, safe_mode } = settings;
        [
            name.clone(),
            id.to_string(),
            setting_name(external_access),
            setting_name(ai_policy),
            setting_name(safe_mode),
            source,
            target.to_string(),
        ]
    });
    print_table(headings, rows)
}

async fn remove(store: &Store, name: &str) -> Result<(), CommandError> {
    let is_named =
        |connection: &Connection| connection.name.eq_ignore_ascii_case(name) || name.parse() == Ok(connection.id);
    let found = store.connections().await?.into_iter().find(is_named);
    let Connection { id, password, .. } =
        found.ok_or("no saved connection has that name or id; see `connections list`")?;
    store.remove_connection(id).await?;
    if let Err(error) = blocking(move || password.forget(id)).await {
        eprintln!("warning: its password may still be in the keyring, under tablepro-mcp and {id}: {error}");
    }
    Ok(())
}
