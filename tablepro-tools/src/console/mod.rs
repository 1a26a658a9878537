//! The `console` command: a local web page with the activity log, approvals, tokens and tabs.
//!
//! It is a process of its own, on a port of its own, and meets the servers only in the files that they share. `guard`
//! keeps everyone but its user out, `page` serves the files in `console/`, and the other modules answer the page.

mod activity;
mod api;
mod guard;
mod overview;
mod page;
mod tabs;
mod tokens;

use std::io::Write;
use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use tablepro_runtime::{CommandError, Server};
use tokio::net::TcpListener;

use self::api::Console;
use self::guard::Keys;
use crate::desktop;
use crate::gate::{Gate, state};

#[derive(Args)]
struct Flags {
    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn command() -> Command {
    Flags::augment_args(Command::new("console"))
        .about("Open a local page with the activity log, approvals, tokens and tabs")
}

pub(crate) async fn run(server: Server, matches: &ArgMatches) -> Result<ExitCode, CommandError> {
    let flags = Flags::from_arg_matches(matches)?;
    let service = server.start(matches).await?;
    let gate = state::<Gate>(&service);
    let port = flags.port.unwrap_or_default();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| format!("cannot listen on port {port}: {error}"))?;
    let (address, keys) = (listener.local_addr()?, Arc::new(Keys::new()));
    let routes = routes(Console { app: state(&service), gate: gate.clone() }, keys.clone());

    let serving = async {
        writeln!(std::io::stdout(), "http://{address}/#secret={}", keys.secret)?;
        eprintln!("That address is the console. Keep it to yourself: it can approve anything. Press Ctrl-C to stop.");
        if !flags.no_open {
            desktop::open(&format!("http://{address}/#ticket={}", keys.issue_ticket()));
        }
        tokio::select! {
            ended = axum::serve(listener, routes).into_future() => ended,
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    };
    let served = gate.desk.attending(None, serving).await;
    service.flush_activity();
    served??;
    Ok(ExitCode::SUCCESS)
}

fn routes(console: Console, keys: Arc<Keys>) -> Router {
    let api = Router::new()
        .route("/overview", get(overview::read))
        .route("/approvals/{id}", post(overview::answer))
        .route("/activity", get(activity::read))
        .route("/deprecations", get(activity::deprecations))
        .route("/tokens", post(tokens::create))
        .route("/tokens/{id}/revoke", post(tokens::revoke))
        .route("/tokens/{id}/delete", post(tokens::delete))
        .route("/tabs/{id}/focus", post(tabs::focus))
        .route("/tabs/{id}/close", post(tabs::close))
        .route("/tabs/{id}/rows", get(tabs::rows))
        .route("/tabs/{id}/run", post(tabs::run))
        .route_layer(from_fn_with_state(keys.clone(), guard::require_secret))
        .with_state(Arc::new(console))
        .route("/ticket", post(guard::redeem_ticket).with_state(keys));
    page::routes().nest("/api", api).layer(axum::middleware::from_fn(guard::keep_to_this_machine))
}
