//! Phrases that notices, reports and the changelog share.

/// A part in a sentence, such as "parameter `limit`", from its path and its name.
pub fn part_phrase(path: &str, name: &str) -> String {
    let (root, rest) = path.split_at(path.find(['.', '(', '[']).unwrap_or(path.len()));
    let rest = rest.trim_start_matches('.');
    match (root, rest.strip_suffix(&format!("({name})"))) {
        ("errors", _) => format!("error code `{name}`"),
        (_, Some("")) => format!("{root} value `{name}`"),
        (_, Some(owner)) => format!("value `{name}` of `{owner}`"),
        ("input", None) if rest == name => format!("parameter `{name}`"),
        _ => format!("{root} field `{rest}`"),
    }
}

/// What a client of something deprecated should do.
pub fn way_forward(replacement: Option<&str>, note: &str) -> String {
    match (replacement, note) {
        (Some(name), "") => format!("use `{name}` instead"),
        (Some(name), _) => format!("use `{name}` instead; {note}"),
        (None, _) => note.to_owned(),
    }
}
