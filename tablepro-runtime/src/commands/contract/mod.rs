//! `contract check` and `contract release`.

mod checkout;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::SystemTime;

use clap::{Arg, ArgMatches, Command};
use tablepro_contract::Lock;
use tablepro_contract::release::{Release, add_to_changelog};
use tablepro_contract::report::Format;

use super::{Finished, print};
use crate::registry::Registry;
use crate::{Server, verify};
use checkout::Checkout;

pub(super) fn command() -> Command {
    let against = Arg::new("against").long("against").value_name("GIT_REF");
    let check = Command::new("check")
        .about("Says what changed since the last release, and which version that needs; exits 1 on a break")
        .arg(against.help("Compare with that commit's lock, which also catches a lock that was edited by hand"))
        .arg(Arg::new("format").long("format").value_parser(["text", "json", "markdown"]).default_value("text"));
    let release = Command::new("release").about("Records the crate's version in tablepro.lock and in CHANGELOG.md");
    Command::new("contract")
        .about("Checks and releases the contract (debug builds only)")
        .subcommand_required(true)
        .subcommands([check, release])
}

pub(super) fn run(server: &Server, matches: &ArgMatches) -> Finished {
    if !cfg!(debug_assertions) {
        return Err("`contract` works in debug builds only: run `cargo run -- contract …` in the crate".into());
    }
    match matches.subcommand() {
        Some(("check", matches)) => check(server.registry.clone()?, matches),
        _ => release(server.usable_registry()?),
    }
}

fn check(registry: &Registry, matches: &ArgMatches) -> Finished {
    let (review, tampering) = match matches.get_one::<String>("against") {
        Some(reference) => {
            let earlier = Checkout::find(registry.manifest())?.lock_at(reference)?;
            (verify::review(registry, &earlier), registry.lock().audit(&earlier, registry.manifest().standing))
        }
        None => (verify::review(registry, &registry.lock()), Vec::new()),
    };
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let format = Format::named(matches.get_one::<String>("format").map_or("text", String::as_str), colour);
    print(io::stdout(), review.report().render(format).trim_end())?;
    for fault in &tampering {
        eprintln!("error: `{}` was not written by `contract release`: {fault}", registry.manifest().lock_path);
    }
    Ok(if review.refused().next().is_none() && tampering.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn release(registry: &Registry) -> Finished {
    refuse_shared_lock(registry)?;
    let manifest = registry.manifest();
    let (checkout, version) = (Checkout::find(manifest)?, manifest.standing.current);
    let review = verify::review(registry, &registry.lock());
    let (release, stored) = (review.release(), checkout.read_lock()?);
    let wrote_it = |lock: &Lock| stored == lock.render().as_bytes();
    let outcome = match release {
        Ok(Release::Record(lock)) if wrote_it(&lock) => format!("{version} is already released"),
        _ if stored != manifest.lock => return Err(checkout.stale("its lock has changed")),
        Err(refusal) => return Err(refusal.into()),
        Ok(Release::Recorded) => format!("{version} is already released"),
        Ok(Release::Record(_)) if manifest.version.split('+').next().is_some_and(|version| version.contains('-')) => {
            format!("{} is a pre-release, so nothing is recorded; {version} can hold its changes", manifest.version)
        }
        Ok(Release::Record(lock)) => {
            verify::schemas_agree(registry)?;
            let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
            let changelog = add_to_changelog(&checkout.read_changelog()?, version, &now[..10], &review.changes);
            checkout.write(&changelog, &lock.render())?;
            format!("released {version}: commit {} and CHANGELOG.md", manifest.lock_path)
        }
    };
    print(io::stdout(), &outcome)?;
    Ok(ExitCode::SUCCESS)
}

/// A library's `catalog!()` cannot see its binary's items, and would take them in its lock for removed.
fn refuse_shared_lock(registry: &Registry) -> Finished<()> {
    let manifest = registry.manifest();
    let has_own_items = registry.all().iter().any(|entry| entry.definition.catalog == manifest.catalog);
    let mut locks = manifest.includes.iter().map(|other| (other.package, other.lock_path));
    if has_own_items && locks.any(|lock| lock == (manifest.package, manifest.lock_path)) {
        return Err(format!(
            "an included catalog is also held against `{}`, and would no longer compile\n\
             help: move these items into the library, or give it a lock of its own with `catalog!(lock = \"library.lock\")`",
            manifest.lock_path
        )
        .into());
    }
    Ok(())
}
