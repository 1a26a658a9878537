//! Sends `tracing` to stderr, unless the application has installed a subscriber of its own.

use std::io::stderr;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Holds a level, or a list such as `warn,activity=debug`.
const VARIABLE: &str = "TABLEPRO_LOG";

pub(super) fn to_stderr() {
    let chosen = std::env::var(VARIABLE)
        .ok()
        .filter(|text| !text.is_empty())
        .and_then(|text| text.parse().inspect_err(|error| eprintln!("warning: {VARIABLE} is ignored: {error}")).ok());
    let targets = chosen.unwrap_or_else(|| {
        // A span that is recorded costs as much as a light call does.
        Targets::new().with_default(LevelFilter::INFO).with_target(crate::dispatch::SPAN_TARGET, LevelFilter::OFF)
    });
    let lines = tracing_subscriber::fmt::layer().with_writer(stderr).log_internal_errors(false);
    let _already_set =
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(targets));
}
