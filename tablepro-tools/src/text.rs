//! Text for a person to read. Names and SQL come from clients and links, so they must not be able to fake any of it.

/// One line, with escapes for whatever could move the cursor or reorder the text around it.
pub(crate) fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line
}

/// As [`printable`], keeping line breaks and tabs.
pub(crate) fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A setting as it is spelt on the command line.
pub(crate) fn setting_name(setting: &impl clap::ValueEnum) -> String {
    setting.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// A time as TablePro writes it: `2026-04-26T10:14:22Z`.
pub(crate) fn iso_time(time: jiff::Timestamp) -> String {
    format!("{time:.0}")
}

/// A duration in milliseconds, to the microsecond.
pub(crate) fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
