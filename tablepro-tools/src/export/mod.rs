//! Writes results as CSV, JSON or SQL, row by row, to memory or to a new file in the export folder.

mod csv;
mod encoder;
mod file;

pub(crate) use encoder::{Encoder, Format};
pub(crate) use file::ExportFile;
