//! The faults found in one call's arguments, each as a line that names the path, what was expected and what came.

use std::fmt;

use super::MAX_DEPTH;
use super::cursor::Broken;
use super::path::Path;
use super::wording::{nearest_name, shorten};

/// Beyond this many, faults are only counted: a reply must not grow to many times the size of the call.
const MOST_LISTED: usize = 100;

/// Why a call's arguments were refused. Its `Display` lists every fault, one to a line.
#[derive(Debug, Default)]
pub struct Refusal {
    faults: Vec<String>,
    count: usize,
}

impl Refusal {
    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn add(&mut self, fault: impl FnOnce() -> String) {
        self.count += 1;
        if self.faults.len() < MOST_LISTED {
            self.faults.push(fault());
        }
    }
}

impl From<Broken> for Refusal {
    fn from(broken: Broken) -> Self {
        let fault = match broken {
            Broken::Syntax => "the arguments are not valid JSON".to_owned(),
            Broken::TooDeep => format!("the arguments are nested more than {MAX_DEPTH} levels deep"),
        };
        Self { faults: vec![fault], count: 1 }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.faults.join("\n"))?;
        match self.count - self.faults.len() {
            0 => Ok(()),
            more => write!(formatter, "\nand {more} more"),
        }
    }
}

impl std::error::Error for Refusal {}

/// `got` is already in words, or [`quote`]d.
pub(super) fn mismatch(path: &Path<'_>, expected: &str, got: &str) -> String {
    format!("{}expected {expected}, got {got}", at(path))
}

/// The type's own `Deserialize` refused a value that has the declared shape.
pub(super) fn invalid(path: &Path<'_>, reason: &str, json: &str) -> String {
    let reason: String = reason.chars().take(400).collect();
    format!("{}{reason}; got {}", at(path), quote(json))
}

pub(super) fn missing(path: &Path<'_>, expected: &str) -> String {
    format!("missing {} `{path}`: expected {expected}", noun(path))
}

pub(super) fn repeated(path: &Path<'_>) -> String {
    format!("{} `{path}` was sent more than once", noun(path))
}

/// `removal` is the sentence about a name that used to be valid.
pub(super) fn unknown(path: &Path<'_>, key: &str, valid: &[&str], removal: Option<String>) -> String {
    let hint = match (removal, nearest_name(key, valid)) {
        (Some(removal), _) => format!(": {}.", removal.trim_end_matches('.')),
        (None, Some(name)) => format!("; did you mean `{name}`?"),
        (None, None) => ".".to_owned(),
    };
    let valid = if valid.is_empty() { "None is expected".to_owned() } else { format!("Valid: {}", valid.join(", ")) };
    format!("unknown {} `{path}`{hint} {valid}", noun(path))
}

/// What follows the mismatch of a string that is none of `choices`.
pub(super) fn choice_hint(sent: &str, choices: &[&str], removal: Option<String>) -> String {
    let nearest = || nearest_name(sent, choices).map(|name| format!("; did you mean {name:?}?"));
    removal.map(|removal| format!("; {removal}")).or_else(nearest).unwrap_or_default()
}

/// The start of a value's text, on one line.
pub(super) fn quote(json: &str) -> String {
    shorten(json).replace(['\n', '\r', '\t'], " ")
}

fn at(path: &Path<'_>) -> String {
    if matches!(path, Path::Root) { String::new() } else { format!("`{path}`: ") }
}

fn noun(path: &Path<'_>) -> &'static str {
    if matches!(path, Path::Key(Path::Root, _)) { "argument" } else { "field" }
}
