//! Prints why a command failed, with no password in it.
//!
//! An error may quote a URL from the command line, and clients keep what a server prints.

use std::error::Error;
use std::process::ExitCode;

/// A mistake in the flags, or a request for help.
pub(super) fn of_flags(error: &clap::Error) -> ExitCode {
    let text = error.to_string();
    let masked = without_passwords(&text);
    if masked == text {
        error.exit();
    }
    eprint!("{masked}");
    ExitCode::from(2)
}

pub(super) fn of_command(error: &dyn Error) -> ExitCode {
    let mut text = format!("error: {error}\n");
    for cause in std::iter::successors(error.source(), |cause| Error::source(*cause)) {
        text += &format!("  because: {cause}\n");
    }
    eprint!("{}", without_passwords(&text));
    ExitCode::FAILURE
}

fn without_passwords(text: &str) -> String {
    let mask = |word: &str| {
        // A password may hold any of these characters, so the last `@` ends it.
        let (before, host) = word.rsplit_once('@')?;
        let colon = before.match_indices("://").find_map(|(scheme_end, separator)| {
            let user = scheme_end + separator.len();
            Some(user + before[user..].find([':', '/', '@'])?).filter(|end| before[*end..].starts_with(':'))
        })?;
        Some(format!("{}:***@{host}", &before[..colon]))
    };
    text.split_inclusive(char::is_whitespace).map(|word| mask(word).unwrap_or_else(|| word.to_owned())).collect()
}
