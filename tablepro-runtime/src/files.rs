//! Replaces a file in one step, so that neither a crash nor a full disk leaves half of it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Writes `text` to `path`, making its folder. An existing file keeps its permissions, and a link stays a link.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    replace_with(OpenOptions::new(), path, text)
}

/// As [`replace`], for text that may hold secrets. On Windows a new file takes the access rules of its folder.
pub(crate) fn replace_private(path: &Path, text: &str) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    replace_with(options, path, text)
}

fn replace_with(mut options: OpenOptions, path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    // A rename would get round the file's own protection.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = options.write(true).create_new(true).open(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| {
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()
    });
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
