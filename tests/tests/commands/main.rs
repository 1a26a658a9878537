//! The `docs`, `activity`, `install` and `completions` commands, on a real process with a home folder of its own.

mod activity;
mod docs;
mod install;

use std::path::PathBuf;
use std::process::Command;

const SERVER: &str = env!("CARGO_BIN_EXE_library_server");

/// A folder that is both the home and the working directory.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(SERVER);
        command
            .args(words.split_whitespace())
            .current_dir(&self.0)
            .env("HOME", self.0.path())
            .env("USERPROFILE", self.0.path());
        for variable in ["APPDATA", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"] {
            command.env_remove(variable);
        }
        command
    }

    /// What a command that succeeds prints.
    fn run(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a command says beside its output.
    fn warnings(&self, words: &str) -> String {
        String::from_utf8(self.command(words).output().unwrap().stderr).unwrap()
    }

    /// What a command that fails says.
    fn fail(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert!(!output.status.success(), "{words} succeeded");
        String::from_utf8(output.stderr).unwrap()
    }
}

#[test]
fn completions_know_the_binary_its_commands_and_the_applications_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().run(&format!("completions {shell}"));
        assert!(["library_server", "activity", "dry-run", "log"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn an_error_that_quotes_a_url_masks_its_password() {
    for command in ["serve", "call search"] {
        let error = Sandbox::new().fail(&format!("{command} postgresql://ann:hunter@2@db.example/shop"));
        assert!(error.contains("postgresql://ann:***@db.example/shop") && !error.contains("hunter"), "{error}");
    }
}
