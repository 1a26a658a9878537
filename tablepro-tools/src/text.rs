//! Text for a person to read. Names and SQL come from clients and links, so they must not be able to fake any of it.

use std::io::{self, Write};

use crate::id::Id;

const MAX_NAME_CHARACTERS: usize = 100;

/// Says what is wrong with the name of a token or a connection.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARACTERS || name.contains(is_unprintable) {
        return Err(format!("must have 1 to {MAX_NAME_CHARACTERS} printable characters"));
    }
    Ok(())
}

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

/// The name that `known` has for `id`, or else the id.
pub(crate) fn name_or_id<'a>(id: Id, mut known: impl Iterator<Item = (Id, &'a str)>) -> String {
    known.find(|(known, _)| *known == id).map_or_else(|| id.to_string(), |(_, name)| name.to_owned())
}

/// Prints rows in aligned columns.
pub(crate) fn print_table<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows: Vec<_> =
        [headings.map(printable)].into_iter().chain(rows.map(|row| row.map(|cell| printable(&cell)))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max));
    for row in &rows {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(io::stdout(), "{}", line.trim_end())?;
    }
    Ok(())
}

/// A setting as it is spelt on the command line.
pub(crate) fn setting_name(setting: &impl clap::ValueEnum) -> String {
    setting.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
