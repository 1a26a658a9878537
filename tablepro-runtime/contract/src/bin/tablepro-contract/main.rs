//! `tablepro-contract`: saves the catalog of any MCP server, and says what changed between two of them.

mod family;
mod http;
mod snapshot;
mod stdio;
mod transport;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};
use tablepro_contract::catalog::{self, Catalog};
use tablepro_contract::report::{Format, printable};
use tablepro_contract::rules::Verdict;

use crate::transport::{Deadline, MOST_BYTES};

/// The exit code for anything that leaves the question open, as it is for a mistake on the command line.
const COULD_NOT_TELL: u8 = 2;

fn command() -> Command {
    let file = |name, help| Arg::new(name).required(true).value_parser(value_parser!(PathBuf)).help(help);
    let diff = Command::new("diff")
        .about("Says what changed between two catalogs; exits 0 if compatible, 1 if breaking, 2 if it could not tell")
        .arg(file(
            "OLD",
            "A snapshot, a tools/list result or reply, an array of tools, or a tablepro.lock; - reads stdin",
        ))
        .arg(file("NEW", "The same, for the newer catalog"))
        .arg(
            Arg::new("format")
                .long("format")
                .value_parser(Format::NAMES)
                .default_value("text")
                .help("How to print the report"),
        );
    let header = Arg::new("header").long("header").short('H').value_name("NAME: VALUE").action(ArgAction::Append);
    let timeout = Arg::new("timeout").long("timeout").value_name("SECONDS").value_parser(seconds).default_value("30");
    let server = Arg::new("CMD").last(true).num_args(1..).value_parser(value_parser!(OsString));
    let snapshot = Command::new("snapshot")
        .about("Prints a server's whole catalog as sorted JSON")
        .arg(Arg::new("url").long("url").value_name("URL").help("The Streamable HTTP endpoint of a running server"))
        .arg(header.conflicts_with("CMD").help("A header to send to that endpoint; may be repeated"))
        .arg(timeout.help("How long the whole snapshot may take"))
        .arg(server.help("The command that starts a server on stdio"))
        .group(ArgGroup::new("server").args(["url", "CMD"]).required(true));
    Command::new("tablepro-contract")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([snapshot, diff])
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds, up to a day")
}

fn main() -> ExitCode {
    let outcome = match command().get_matches().subcommand() {
        Some(("diff", matches)) => diff(matches),
        Some((_, matches)) => take_snapshot(matches),
        None => unreachable!("clap requires a subcommand"),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", Vec::from_iter(error.lines().map(printable)).join("\n"));
        ExitCode::from(COULD_NOT_TELL)
    })
}

fn diff(matches: &ArgMatches) -> Result<ExitCode, String> {
    let [old, new] =
        ["OLD", "NEW"].map(|name| read_catalog(matches.get_one::<PathBuf>(name).expect("clap requires it")));
    let report = catalog::diff(&old?, &new?)?;
    let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    print(&report.render(Format::named(matches.get_one::<String>("format").expect("it has a default"), colour)))?;
    Ok(ExitCode::from(match report.verdict() {
        Verdict::Compatible => 0,
        Verdict::Breaking => 1,
        Verdict::Undecided => COULD_NOT_TELL,
    }))
}

fn read_catalog(path: &Path) -> Result<Catalog, String> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    let read =
        if path == "-" { read(&mut io::stdin()) } else { fs::File::open(path).and_then(|mut file| read(&mut file)) };
    let catalog = match read {
        Err(error) => Err(format!("cannot be read: {error}")),
        Ok(length) if length as u64 > MOST_BYTES => Err(format!("is larger than {} MiB", MOST_BYTES >> 20)),
        Ok(_) if path.extension().is_some_and(|extension| extension == "lock") => Catalog::parse_lock(&bytes),
        Ok(_) => Catalog::parse(&bytes),
    };
    catalog.map_err(|reason| format!("`{}` {reason}", path.display()))
}

fn take_snapshot(matches: &ArgMatches) -> Result<ExitCode, String> {
    let deadline = Deadline::after(*matches.get_one("timeout").expect("it has a default"));
    let snapshot = match matches.get_one::<String>("url") {
        Some(url) => {
            snapshot::take(&mut http::Http::new(url, matches.get_many("header").into_iter().flatten(), deadline)?)?
        }
        None => {
            let mut server = stdio::Stdio::start(matches.get_many("CMD").into_iter().flatten(), deadline)?;
            snapshot::take(&mut server).map_err(|error| error + &server.last_words())?
        }
    };
    print(&format!("{snapshot:#}"))?;
    Ok(ExitCode::SUCCESS)
}

/// A reader that has seen enough, such as `head`, does not change the exit code.
fn print(text: &str) -> Result<(), String> {
    match anstream::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
