//! The names that people give tokens and connections: which are allowed, and which connection one means.

use crate::id::Id;
use crate::text::printable;

const MAX_NAME_CHARACTERS: usize = 100;

/// Says what is wrong with the name of a token or a connection.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARACTERS || printable(name) != name {
        return Err(format!("must have 1 to {MAX_NAME_CHARACTERS} printable characters"));
    }
    Ok(())
}

/// The name that `known` has for `id`, or else the id.
pub(crate) fn name_or_id<'a>(id: Id, mut known: impl Iterator<Item = (Id, &'a str)>) -> String {
    known.find(|(known, _)| *known == id).map_or_else(|| id.to_string(), |(_, name)| name.to_owned())
}

/// The connection with this name, or this id, which may be that of a connection yet to be served.
pub(crate) fn connection_named<'a>(name: &str, known: impl Iterator<Item = (Id, &'a str)>) -> Result<Id, String> {
    let named: Vec<_> = known.filter(|(_, known)| known.eq_ignore_ascii_case(name)).collect();
    match (name.parse(), &*named) {
        (Ok(id), _) | (_, &[(id, _)]) => Ok(id),
        // It is not repeated, since it may be a URL with a password.
        (_, []) => Err("no connection has that name or id; see `tablepro-mcp connections list`".into()),
        _ => Err(format!("several connections are named `{name}`; give the id of one")),
    }
}
