//! The source of the running program: found from the working directory, and only if it is the crate compiled in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::Value;
use tablepro_contract::Lock;

use crate::commands::Finished;
use crate::definition::Manifest;
use crate::{CommandError, files};

pub(super) struct Checkout {
    package: &'static str,
    lock: PathBuf,
}

impl Checkout {
    pub fn find(manifest: &Manifest) -> Finished<Self> {
        let package = manifest.package;
        let elsewhere = |reason: &str| format!("the working directory is not in the crate `{package}`{reason}");
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        let metadata = output(cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]))
            .map_err(|error| elsewhere(&format!(": {error}")))?;
        let metadata: Value = serde_json::from_slice(&metadata)?;
        let mut members = metadata["packages"].as_array().into_iter().flatten();
        let found = members.find(|member| member["name"] == package).ok_or_else(|| elsewhere(" or its workspace"))?;
        let cargo_toml = Path::new(found["manifest_path"].as_str().unwrap_or_default());
        let checkout = Self { package, lock: cargo_toml.with_file_name("").join(manifest.lock_path) };
        if !manifest.version_is_stated && found["version"] != manifest.version {
            return Err(checkout.stale("its version has changed"));
        }
        Ok(checkout)
    }

    /// Refuses to go on, because the program is older than its source.
    pub fn stale(&self, reason: &str) -> CommandError {
        format!("this is an old build of `{}`: {reason} since\nhelp: run it with `cargo run`", self.package).into()
    }

    pub fn read_lock(&self) -> Finished<Vec<u8>> {
        fs::read(&self.lock).map_err(|error| about(&self.lock, &error))
    }

    /// The lock as a commit has it; an empty one if that commit has none.
    pub fn lock_at(&self, reference: &str) -> Finished<Lock> {
        let git =
            |arguments: &[&str]| output(Command::new("git").current_dir(self.lock.with_file_name("")).args(arguments));
        let commit = git(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")]).map_err(
            |error| format!("`{reference}` is not a commit here; a shallow clone must fetch it first: {error}"),
        )?;
        let (commit, name) = (String::from_utf8(commit)?, self.lock.file_name().unwrap_or_default().to_string_lossy());
        if git(&["ls-tree", commit.trim(), "--", &name])?.is_empty() {
            eprintln!("warning: `{reference}` has no {name} here, so nothing counts as released");
            return Ok(Lock::default());
        }
        let text = git(&["cat-file", "blob", &format!("{}:./{name}", commit.trim())])?;
        Ok(Lock::parse(text).map_err(|error| format!("`{name}` at `{reference}` {error}"))?)
    }

    pub fn read_changelog(&self) -> Finished<String> {
        match fs::read_to_string(self.changelog()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            read => read.map_err(|error| about(&self.changelog(), &error)),
        }
    }

    /// The lock goes last: until it is written, the release can be run again, and adds nothing twice.
    pub fn write(&self, changelog: &str, lock: &str) -> Finished<()> {
        [(&self.changelog(), changelog), (&self.lock, lock)]
            .into_iter()
            .try_for_each(|(path, text)| files::replace(path, text).map_err(|error| about(path, &error)))
    }

    fn changelog(&self) -> PathBuf {
        self.lock.with_file_name("CHANGELOG.md")
    }
}

fn about(path: &Path, error: &io::Error) -> CommandError {
    format!("{}: {error}", path.display()).into()
}

fn output(command: &mut Command) -> Finished<Vec<u8>> {
    let output =
        command.output().map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).trim().into()) }
}
