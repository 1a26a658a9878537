//! A user's crate in a temporary directory, built with the real cargo.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// The root of this workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are inside the workspace")
}

/// A crate outside the checkout that depends on tablepro-runtime, serde, schemars and thiserror alone.
pub struct Project {
    directory: TempDir,
    name: String,
    /// Lines of the manifest after the usual dependencies.
    manifest_tail: String,
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Ran {
    /// Its exit code.
    pub code: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Project {
    /// A crate at `version` with an empty lock. Projects share their build products, so each needs its own `name`.
    pub fn new(name: &str, version: &str) -> Self {
        Self::with_manifest(name, version, "")
    }

    /// The same, with more dependencies and tables.
    pub fn with_manifest(name: &str, version: &str, tail: &str) -> Self {
        let directory = tempfile::tempdir().expect("a temporary directory");
        let project = Self { directory, name: name.to_owned(), manifest_tail: tail.to_owned() };
        project.set_version(version);
        project.write("tablepro.lock", "");
        project.write(
            "Cargo.lock",
            &fs::read_to_string(workspace().join("Cargo.lock")).expect("the workspace's Cargo.lock"),
        );
        project
    }

    /// The crate's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The crate's directory.
    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    /// Its debug binary.
    pub fn binary(&self) -> PathBuf {
        target_directory().join("debug").join(&self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Writes the manifest with this version.
    pub fn set_version(&self, version: &str) {
        let (name, tail, runtime) = (&self.name, &self.manifest_tail, workspace().join("tablepro-runtime"));
        let manifest = format!(
            "[package]\nname = {name:?}\nversion = {version:?}\nedition = \"2024\"\n\n[profile.dev]\ndebug = false\n\n\
             [dependencies]\ntablepro-runtime = {{ path = {runtime:?} }}\nschemars = \"1\"\nthiserror = \"2\"\n\
             serde = {{ version = \"1\", features = [\"derive\"] }}\n{tail}"
        );
        self.write("Cargo.toml", &manifest);
    }

    /// Writes a `main.rs` that serves `items`.
    pub fn set_items(&self, items: &str) {
        self.set_catalog("", items);
    }

    /// The same, with words inside `catalog!(…)`.
    pub fn set_catalog(&self, words: &str, items: &str) {
        let main = "fn main() -> std::process::ExitCode { Server::new(Catalog).run() }";
        self.write("src/main.rs", &format!("{PRELUDE}\ncatalog!({words});\n{main}\n{items}\n"));
    }

    /// Writes a file of the crate.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().expect("a file has a directory"))
            .and_then(|()| fs::write(path, text))
            .expect("a writable project");
    }

    /// Reads a file of the crate.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// A command that runs in the crate's directory.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env("CARGO_TARGET_DIR", target_directory()).env("CARGO_NET_OFFLINE", "true");
        command.env("CARGO_TERM_COLOR", "never").env_remove("TABLEPRO_REPORT").env_remove("RUST_LOG");
        command
    }

    /// Runs cargo with arguments that are separated by spaces.
    pub fn cargo(&self, arguments: &str) -> Ran {
        Ran::of(self.command(env!("CARGO")).arg("--quiet").args(arguments.split(' ')))
    }

    /// Builds the server and runs it with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        self.cargo(&format!("run -- {arguments}"))
    }

    /// The same, in a build that only reports its breaks.
    pub fn report(&self, arguments: &str) -> Ran {
        Ran::of(
            self.command(env!("CARGO"))
                .env("TABLEPRO_REPORT", "1")
                .args(["run", "--quiet", "--"])
                .args(arguments.split(' ')),
        )
    }

    /// Sets the version and releases it.
    #[track_caller]
    pub fn release(&self, version: &str) {
        self.set_version(version);
        self.run("contract release").succeeds_with(&[&format!("released {version}")]);
    }
}

const PRELUDE: &str = "#![allow(dead_code, unused)]\nuse schemars::JsonSchema;\nuse serde::{Deserialize, Serialize};\nuse tablepro_runtime::prelude::*;";

fn target_directory() -> PathBuf {
    workspace().join("target/projects")
}

impl Ran {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    /// Asserts that it succeeded and printed each phrase.
    #[track_caller]
    pub fn succeeds_with(self, phrases: &[&str]) -> Self {
        self.ends(true, phrases)
    }

    /// Asserts that it failed and printed each phrase.
    #[track_caller]
    pub fn fails_with(self, phrases: &[&str]) -> Self {
        self.ends(false, phrases)
    }

    #[track_caller]
    fn ends(self, success: bool, phrases: &[&str]) -> Self {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code == Some(0), success, "exit code {:?} after:\n{printed}", self.code);
        for phrase in phrases {
            assert!(printed.contains(phrase), "{phrase:?} is not in:\n{printed}");
        }
        self
    }
}
