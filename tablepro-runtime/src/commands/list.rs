//! `list`: the catalog, for a person or as the result of `tools/list`.

use std::fmt::Write;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::json;
use tablepro_contract::Kind;

use super::{Finished, print};
use crate::registry::Entry;
use crate::{Server, reference, schema};

pub(super) fn command() -> Command {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the result of tools/list");
    Command::new("list").about("List the tools, resources, prompts and URL actions").arg(json)
}

pub(super) fn run(server: Server, matches: &ArgMatches) -> Finished {
    let registry = server.usable_registry()?;
    let mut text = String::new();
    if matches.get_flag("json") {
        let tools =
            registry.entries(Kind::Tool).iter().map(|entry| schema::tool_listing(entry, server.settings.schemas));
        text = format!("{:#}", json!({ "tools": tools.collect::<Vec<_>>() }));
    } else {
        for (kind, heading) in reference::headings().filter(|(kind, _)| !registry.entries(*kind).is_empty()) {
            writeln!(text, "{heading}:")?;
            registry.entries(kind).iter().try_for_each(|entry| describe(&mut text, entry))?;
            text.push('\n');
        }
    }
    print(std::io::stdout(), if text.is_empty() { "The catalog is empty." } else { text.trim_end() })?;
    Ok(ExitCode::SUCCESS)
}

fn describe(text: &mut String, entry: &Entry) -> std::fmt::Result {
    let declaration = entry.definition.declaration;
    write!(text, "  {}", declaration.name)?;
    if matches!(declaration.kind, Kind::Tool | Kind::Prompt) {
        let fields = entry.arguments().iter().filter(|field| field.alias_of.is_none());
        let names: Vec<_> =
            fields.map(|field| format!("{}{}", field.name, if field.required { "" } else { "?" })).collect();
        write!(text, "({})", names.join(", "))?;
    }
    let hints = declaration.hints;
    let hints = [(hints.read_only, "read-only"), (hints.idempotent, "idempotent"), (hints.destructive, "destructive")];
    let hints: Vec<_> = hints.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
    if declaration.kind == Kind::Tool && !hints.is_empty() {
        write!(text, "  [{}]", hints.join(", "))?;
    }
    text.push('\n');
    let summary = entry.definition.description.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let lines = [summary.as_str()].into_iter().chain(entry.notice().map(|notice| notice.text.as_str()));
    lines.filter(|line| !line.is_empty()).try_for_each(|line| writeln!(text, "      {line}"))
}
