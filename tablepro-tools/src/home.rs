//! The folder that holds this server's own files.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// `TABLEPRO_HOME`, or `tablepro-mcp` in the platform's data folder.
#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// Finds the folder, without creating it.
    pub(crate) fn from_environment() -> io::Result<Self> {
        let chosen = std::env::var_os("TABLEPRO_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::data_dir()?.join("tablepro-mcp")));
        folder.map(Self).ok_or_else(|| io::Error::other("there is no home folder; set TABLEPRO_HOME"))
    }

    /// Uses the given folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Creates the folder, private to the user, if it is missing. On Windows the data folder already is private.
    pub(crate) fn create(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)
    }

    /// Waits until no other process holds this file of the folder, and holds it until the result is dropped.
    pub(crate) fn take_turn(&self, lock_file: impl AsRef<Path>) -> io::Result<File> {
        self.create()?;
        let file = private_file().open(self.0.join(lock_file))?;
        file.lock().map(|()| file)
    }
}

/// Expands a leading `~/`, which no shell has done when the path comes from a client's config file or a model.
pub(crate) fn expand_tilde(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// Opens a file for writing, creating it private to the user.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false);
    options
}
