//! `activity`: the stored activity log, and who still uses what is deprecated.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Value, json};
use tablepro_contract::report::printable;

use super::flags::flag;
use super::{Finished, print};
use crate::lifetime::with_runtime;
use crate::registry::Registry;
use crate::{ActivityQuery, DeprecatedUse, Level, Server, SqliteLog, StoredActivity, usage};

const LEVELS: [(&str, Level); 4] =
    [("debug", Level::Debug), ("info", Level::Info), ("warn", Level::Warn), ("error", Level::Error)];

pub(super) fn command() -> Command {
    let option = |name, value, help| flag(name).value_name(value).help(help);
    let level = PossibleValuesParser::new(LEVELS.map(|(name, _)| name))
        .map(|chosen| LEVELS.into_iter().find_map(|(name, level)| name.eq_ignore_ascii_case(&chosen).then_some(level)));
    let filters = [
        option("since", "WHEN", "From this time on: 2h, 7d, 2027-01-31 or 2027-01-31T09:00:00Z")
            .value_parser(|text: &str| moment(text, "T00:00:00")),
        option("until", "WHEN", "Up to this time, or to the end of this day")
            .value_parser(|text: &str| moment(text, "T23:59:59.999")),
        option("level", "LEVEL", "At this level or above").value_parser(level).ignore_case(true),
        option("category", "NAME", "In this category, such as tool or resource"),
        option("subject", "NAME", "About this tool, resource, prompt or link").visible_alias("tool"),
        option("outcome", "NAME", "With this outcome, such as error or denied"),
        option("client", "NAME", "From this client program"),
        option("caller", "NAME", "By the caller with this id or name"),
        option("search", "TEXT", "With this text in it"),
        option("limit", "COUNT", "The newest this many").value_parser(value_parser!(u32)).default_value("50"),
    ];
    let switch = |name, help| flag(name).action(ArgAction::SetTrue).help(help);
    let deprecated = switch("deprecated", "Show only who uses each deprecated surface, and when they last did")
        .conflicts_with_all(filters.iter().map(Arg::get_id));
    Command::new("activity").about("Show the activity log, and who still uses what is deprecated").args(filters).args([
        deprecated,
        switch("json", "Print JSON"),
        option("file", "PATH", "Read this log, not the server's own").value_parser(value_parser!(PathBuf)),
    ])
}

pub(super) fn run(server: Server, root: &ArgMatches, matches: &ArgMatches) -> Finished {
    let registry = server.usable_registry()?;
    let log = find_log(server, root, matches)?;
    let text = |name| matches.get_one::<String>(name).cloned();
    let query = ActivityQuery {
        since: matches.get_one("--since").copied(),
        until: matches.get_one("--until").copied(),
        level: matches.get_one("--level").copied().flatten(),
        category: text("--category"),
        subject: text("--subject"),
        outcome: text("--outcome"),
        client: text("--client"),
        caller: text("--caller"),
        text: text("--search"),
        limit: matches.get_one("--limit").copied().unwrap_or_default(),
        ..ActivityQuery::default()
    };
    if log.query(&ActivityQuery { limit: 1, ..ActivityQuery::default() })?.is_empty() {
        eprintln!("warning: {} holds no entries, so it cannot show that anything is unused", log.path().display());
    }
    let only_surfaces = matches.get_flag("--deprecated");
    let is_filtered = query != ActivityQuery { limit: query.limit, ..ActivityQuery::default() };
    let entries: Vec<_> = if only_surfaces { Vec::new() } else { log.query(&query)?.iter().rev().map(entry).collect() };
    let surfaces = if is_filtered { Vec::new() } else { surfaces(registry, &log.deprecated_uses()?) };

    let report = if matches.get_flag("--json") {
        format!("{:#}", Value::from(if only_surfaces { surfaces } else { entries }))
    } else {
        let columns = ["time", "level", "action", "outcome", "client", "caller_name", "details"];
        let entries = table(&columns, &entries).unwrap_or("No entries.".into());
        match table(&["surface", "earliest_removal", "client", "uses", "last_use"], &surfaces) {
            Some(surfaces) if only_surfaces => surfaces,
            None if only_surfaces => "Nothing is deprecated.".to_owned(),
            Some(surfaces) => format!("{entries}\n\nDeprecated, and who still uses it:\n{surfaces}"),
            None => entries,
        }
    };
    print(std::io::stdout(), &report)?;
    Ok(ExitCode::SUCCESS)
}

fn find_log(server: Server, root: &ArgMatches, matches: &ArgMatches) -> Finished<SqliteLog> {
    if let Some(path) = matches.get_one::<PathBuf>("--file") {
        return if path.is_file() {
            Ok(SqliteLog::open(path)?)
        } else {
            Err(format!("there is no file {}", path.display()).into())
        };
    }
    let log = match server.settings.states.get::<SqliteLog>() {
        Some(log) => Some(log),
        // An application may open its log only once it has read its flags.
        None => with_runtime(|runtime| runtime.block_on(server.start(root)))??.state(),
    };
    let advice = "this server stores no activity log: give it one with `Server::sqlite_log`, or name one with --file";
    Ok(SqliteLog::clone(&*log.ok_or(advice)?))
}

/// A time ago, a moment in UTC, or a day at `time_of_day`.
fn moment(text: &str, time_of_day: &str) -> Result<SystemTime, &'static str> {
    let ago =
        || Some(SystemTime::now().checked_sub(humantime::parse_duration(text).ok()?).unwrap_or(SystemTime::UNIX_EPOCH));
    let at = |time: &str| humantime::parse_rfc3339_weak(&format!("{text}{time}")).ok();
    ago().or_else(|| at("")).or_else(|| at(time_of_day)).ok_or("expected 2h, 7d, 2027-01-31 or 2027-01-31T09:00:00Z")
}

fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

fn entry(StoredActivity { id, activity }: &StoredActivity) -> Value {
    json!({
        "id": id,
        "time": timestamp(activity.time),
        "level": LEVELS.into_iter().find_map(|(name, level)| (level == activity.level).then(|| name.to_uppercase())),
        "category": activity.category,
        "action": activity.action,
        "outcome": activity.outcome,
        "client": activity.client,
        "client_version": activity.client_version,
        "caller": activity.caller,
        "caller_name": activity.caller_name,
        "subject": activity.subject,
        "details": activity.details,
        "deprecated": activity.deprecated,
    })
}

/// A row for each client of each deprecated surface, and one with no uses for a surface that has none.
fn surfaces(registry: &Registry, uses: &[DeprecatedUse]) -> Vec<Value> {
    let mut removals = std::collections::BTreeMap::new();
    for entry in registry.all() {
        let declaration = entry.definition.declaration;
        for notice in crate::schema::notices(entry) {
            removals.insert(usage::surface(declaration.kind, declaration.name, notice), notice.earliest_removal);
        }
    }
    let used = uses.iter().map(|used| (&used.surface, Some(used)));
    let unused = removals.keys().filter(|surface| uses.iter().all(|used| used.surface != **surface));
    let row = |(surface, used): (&String, Option<&DeprecatedUse>)| {
        json!({
            "surface": surface,
            "earliest_removal": removals.get(surface),
            "client": used.and_then(|used| used.client.as_deref()),
            "uses": used.map_or(0, |used| used.uses),
            "last_use": used.map(|used| timestamp(used.last_use)),
        })
    };
    used.chain(unused.map(|surface| (surface, None))).map(row).collect()
}

/// These members of `rows` in aligned columns, leaving out a column that is empty throughout.
fn table(columns: &[&str], rows: &[Value]) -> Option<String> {
    // A client chooses its own name, which must not move the cursor or start a line.
    let cell = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => printable(text),
        other => other.to_string(),
    };
    let mut lines = vec![String::new(); rows.len() + 1];
    for column in columns.iter().filter(|column| rows.iter().any(|row| !row[column].is_null())) {
        let heading = column.trim_end_matches("_name").replace('_', " ").to_uppercase();
        let cells: Vec<_> = std::iter::once(heading).chain(rows.iter().map(|row| cell(&row[column]))).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or_default();
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &format!("{cell}{}  ", " ".repeat(width - cell.chars().count()));
        }
    }
    (!rows.is_empty()).then(|| lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
}
