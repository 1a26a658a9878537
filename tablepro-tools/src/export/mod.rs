//! Writes results as CSV, JSON or SQL, row by row, to memory or to a new file in the export folder.

mod encoder;
mod file;

pub use encoder::{Encoder, Format};
pub use file::ExportFile;
