//! `tablepro.lock`: the contract as last released, and the ledger of what arrived, was deprecated and went.
//!
//! `format` is the file's layout, `read` and `write` convert it from and to graphs, and `layout` prints it.

mod contents;
mod error;
mod format;
mod layout;
mod read;
mod write;

pub use self::contents::{Lock, Released};
pub use self::error::LockError;
use self::error::{diagnose, unknown_format};
use self::format::FORMAT;

impl Lock {
    /// Reads a lock file. An empty one means that nothing is released yet.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, LockError> {
        let text = str::from_utf8(bytes.as_ref()).map_err(|_| LockError::Encoding)?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().is_empty() {
            return Ok(Self::default());
        }
        match serde_json::from_str::<format::File>(text) {
            Ok(file) if (1..=FORMAT).contains(&file.format) => read::lock(file).map_err(LockError::Damaged),
            Ok(file) => Err(unknown_format(file.format)),
            Err(error) => Err(diagnose(text, &error)),
        }
    }

    /// The text of the file.
    #[inline]
    pub fn render(&self) -> String {
        layout::print(&write::lock(self))
    }
}
