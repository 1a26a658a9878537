//! The file of an export: inside the export folder, new, and either whole or absent.

use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::home::expand_tilde;

const BUFFER_BYTES: usize = 64 << 10;

/// A file being written. It gets its name only on [`commit`](Self::commit).
pub(crate) struct ExportFile {
    path: PathBuf,
    temporary: BufWriter<NamedTempFile>,
    /// Dropped after the file.
    made: NewFolders,
}

/// The folders that were made for a file, the deepest first. Those left empty go when this is dropped.
struct NewFolders(Vec<PathBuf>);

impl ExportFile {
    /// Starts the file at `requested`, which is absolute or relative to `folder`.
    pub fn create(folder: &Path, requested: &str) -> Result<Self> {
        let folder = resolve(folder)
            .ok_or_else(|| Error::Storage(format!("the export folder {} leads nowhere", folder.display())))?;
        let path = resolve(&folder.join(expand_tilde(requested)))
            .filter(|path| path.starts_with(&folder) && *path != folder && !requested.contains('\0'))
            .filter(|_| !requested.ends_with(std::path::is_separator))
            .ok_or_else(|| Error::invalid(format!("output_path must name a file inside {}", folder.display())))?;
        if path.exists() {
            return Err(already_exists(&path));
        }
        let parent = path.parent().unwrap_or(&folder);
        let made = NewFolders(parent.ancestors().take_while(|folder| !folder.exists()).map(Into::into).collect());
        let temporary = std::fs::create_dir_all(parent).and_then(|()| NamedTempFile::new_in(parent));
        let temporary = BufWriter::with_capacity(BUFFER_BYTES, temporary.map_err(|error| failed(&path, &error))?);
        Ok(Self { path, temporary, made })
    }

    /// Gives the file its name, unless another has taken it meanwhile, and returns that path.
    pub fn commit(self) -> Result<PathBuf> {
        let Self { path, temporary, made: _made } = self;
        let persist = |file: NamedTempFile| {
            file.as_file().sync_all()?;
            Ok(file.persist_noclobber(&path)?)
        };
        match temporary.into_inner().map_err(io::Error::from).and_then(persist) {
            Ok(_) => Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(already_exists(&path)),
            Err(error) => Err(failed(&path, &error)),
        }
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            let _ = std::fs::remove_dir(folder);
        }
    }
}

impl Write for ExportFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.flush()
    }
}

/// Resolves `..` and links in a path whose last parts need not exist. `None` if a link leads nowhere.
fn resolve(path: &Path) -> Option<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            Component::CurDir => {}
            other => resolved.push(other),
        }
        if resolved.has_root() && resolved.symlink_metadata().is_ok() {
            resolved = resolved.canonicalize().ok()?;
        }
    }
    Some(resolved)
}

fn already_exists(path: &Path) -> Error {
    Error::invalid(format!("{} already exists, and an export never overwrites; choose another name", path.display()))
}

fn failed(path: &Path, error: &io::Error) -> Error {
    Error::Storage(format!("cannot write {}: {error}", path.display()))
}
