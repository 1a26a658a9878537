//! The tables that commands print.

use std::io::{self, Write};

use crate::text::printable;

/// Prints rows in aligned columns.
pub(super) fn print_table<const N: usize>(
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
