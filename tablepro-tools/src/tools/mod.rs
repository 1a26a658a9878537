//! TablePro's 19 tools. Each checks its caller through `access` and leaves the database work to `engine`.

pub(crate) mod connections;
mod export;
pub(crate) mod history;
mod query;
mod structure;
mod tabs;
