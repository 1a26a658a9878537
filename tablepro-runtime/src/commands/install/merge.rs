//! Adds one server to the text of a client's file, and changes nothing else in it.
//!
//! An entry that is already there keeps its other keys, its variables and, unless new ones are given, its arguments.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

use super::clients::Layout;

/// How a client starts the server.
pub(super) struct Launch<'a> {
    pub name: &'a str,
    pub command: &'a str,
    pub args: Option<Vec<&'a str>>,
    pub env: Vec<(&'a str, &'a str)>,
}

/// Comments and trailing commas, which several clients allow, and no other liberty.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `text` with `launch` in it, or why the file cannot take it.
pub(super) fn merge(text: &str, layout: Layout, launch: &Launch<'_>) -> Result<String, String> {
    let body = text.trim_start_matches('\u{feff}');
    let merged = match layout {
        Layout::Json(key) => json(body, key, launch, usual_entry)?,
        Layout::OpenCode => json(body, "mcp", launch, opencode_entry)?,
        Layout::Codex => toml(body, launch)?,
    };
    Ok(format!("{}{merged}", &text[..text.len() - body.len()]))
}

fn json(
    text: &str,
    key: &str,
    launch: &Launch<'_>,
    fill: fn(&CstObject, &Launch<'_>) -> &'static str,
) -> Result<String, String> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).map_err(|error| format!("it is not JSON: {error}"))?;
    let child = |parent: &CstObject, key: &str| {
        if properties(parent, key).len() > 1 {
            return Err(format!("it has `{key}` twice"));
        }
        parent.object_value_or_create(key).ok_or_else(|| format!("its `{key}` is not an object"))
    };
    let entry =
        child(&child(&root.object_value_or_create().ok_or("it does not hold a JSON object")?, key)?, launch.name)?;
    refuse_remote(launch, |key| entry.get(key).is_some())?;
    let env = child(&entry, fill(&entry, launch))?;
    for (name, value) in &launch.env {
        set(&env, name, (*value).into());
    }
    Ok(root.to_string())
}

/// Returns the key of the entry's variables.
fn usual_entry(entry: &CstObject, launch: &Launch<'_>) -> &'static str {
    set(entry, "command", launch.command.into());
    if launch.args.is_some() || entry.get("args").is_none() {
        set(entry, "args", launch.args.clone().unwrap_or_default().into());
    }
    "env"
}

/// Returns the key of the entry's variables.
fn opencode_entry(entry: &CstObject, launch: &Launch<'_>) -> &'static str {
    set(entry, "type", "local".into());
    let program = |words: &CstObjectProp| words.array_value()?.elements().first()?.as_string_lit();
    let programs: Option<Vec<_>> = properties(entry, "command").iter().map(program).collect();
    match (programs.filter(|programs| !programs.is_empty()), &launch.args) {
        (Some(programs), None) => programs.into_iter().for_each(|old| drop(old.replace_with(launch.command.into()))),
        (_, args) => set(entry, "command", [&[launch.command], args.as_deref().unwrap_or_default()].concat().into()),
    }
    "environment"
}

fn set(object: &CstObject, key: &str, value: CstInputValue) {
    match properties(object, key).as_slice() {
        [] => drop(object.append(key, value)),
        existing => existing.iter().for_each(|property| property.set_value(value.clone())),
    }
}

/// A key may be there twice, and readers disagree on which one counts.
fn properties(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    let mut all = object.properties();
    all.retain(|property| property.name().is_some_and(|name| name.decoded_value().is_ok_and(|name| name == key)));
    all
}

fn toml(text: &str, launch: &Launch<'_>) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error| format!("it is not TOML: {error}"))?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let is_inline = document.get("mcp_servers").is_some_and(Item::is_inline_table);
    let servers = table(document.as_table_mut(), "mcp_servers", implicit.into())?;
    let entry = table(servers, launch.name, if is_inline { InlineTable::new().into() } else { Table::new().into() })?;
    refuse_remote(launch, |key| entry.contains_key(key))?;
    assign(entry, "command", launch.command.into());
    if launch.args.is_some() || !entry.contains_key("args") {
        assign(entry, "args", launch.args.iter().flatten().copied().collect::<Array>().into());
    }
    let env = table(entry, "env", InlineTable::new().into())?;
    for (name, value) in &launch.env {
        assign(env, name, (*value).into());
    }
    // toml_edit writes every line end as a bare line feed.
    let merged = document.to_string();
    Ok(if text.contains("\r\n") { merged.replace("\r\n", "\n").replace('\n', "\r\n") } else { merged })
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str, empty: Item) -> Result<&'a mut dyn TableLike, String> {
    parent.entry(key).or_insert(empty).as_table_like_mut().ok_or_else(|| format!("its `{key}` is not a table"))
}

/// Sets a value, and keeps any comment beside the old one.
fn assign(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

fn refuse_remote(launch: &Launch<'_>, has: impl Fn(&str) -> bool) -> Result<(), String> {
    if ["url", "serverUrl", "httpUrl"].into_iter().any(has) {
        return Err(format!("it already has a remote server called `{}`; choose another with --name", launch.name));
    }
    Ok(())
}
