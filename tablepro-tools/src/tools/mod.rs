//! TablePro's 19 tools. Each checks its caller through `access` and leaves the database work to `engine`.

pub(crate) mod connections;
mod export;
pub(crate) mod history;
mod query;
mod structure;
mod tabs;

/// A time as TablePro writes it: `2026-04-26T10:14:22Z`.
pub(crate) fn iso_time(time: jiff::Timestamp) -> String {
    format!("{time:.0}")
}
