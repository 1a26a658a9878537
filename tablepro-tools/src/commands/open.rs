//! The `open` command: carries out one link, through the running server where there is one.

use std::io::Write;
use std::process::ExitCode;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use tablepro_runtime::{CommandError, Server, Service};

use crate::app::App;
use crate::approvals::terminal;
use crate::desktop;
use crate::gate::{Gate, state};
use crate::handshake::Handshake;
use crate::links::{Done, Paired, Report, open_here, relay};
use crate::text::{printable, printable_lines};

#[derive(Args)]
struct Open {
    /// A tablepro:// link. Quote it, since the shell reads & and ? itself
    link: String,
    /// Approve what the link asks for, without being asked
    #[arg(long, short)]
    yes: bool,
}

pub(crate) fn command() -> Command {
    Open::augment_args(Command::new("open")).about("Carry out a tablepro:// link")
}

pub(crate) async fn run(server: Server, matches: &ArgMatches) -> Result<ExitCode, CommandError> {
    let Open { link, yes } = Open::from_arg_matches(matches)?;
    let service = server.start(matches).await?;
    state::<App>(&service).share_connections().await;
    let report = open_attended(&service, link.trim(), yes).await;
    service.flush_activity();

    let Report { outcome, warnings } = report?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    match outcome.map_err(|message| printable_lines(&message))? {
        Done::Message(message) => writeln!(std::io::stdout(), "{}", printable(&message))?,
        Done::Paired(Paired { approved, redirect }) => {
            writeln!(std::io::stdout(), "{redirect}")?;
            desktop::open(&redirect);
            if !approved {
                return Err("User denied this pairing".into());
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Opens the link, and meanwhile answers its questions if there is anyone here to do so.
async fn open_attended(service: &Service, link: &str, yes: bool) -> Result<Report, CommandError> {
    let gate = state::<Gate>(service);
    let opening = async {
        match Handshake::read(&gate.home)? {
            Some(server) => Ok(relay::send(server, link).await?),
            None => Ok(open_here(service, link).await),
        }
    };
    if !yes && !terminal::is_at_hand() {
        return opening.await;
    }
    let answering = async {
        tokio::select! {
            report = opening => report,
            failure = gate.desk.keep_answering(link, yes) => Ok(failure?),
        }
    };
    gate.desk.attending(Some(link), answering).await?
}
